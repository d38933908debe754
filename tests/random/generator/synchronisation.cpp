/// \file
/// Threads that pass plain data to each other through atomics, fences and barriers.
#include "expressions.h"
#include "kinds.h"
#include "shapes.h"
#include "views.h"

namespace random_kernels {
namespace {

class protocol_writer {
public:
  explicit protocol_writer(kernel_source& source)
      : source_(source), random_(source.random), protocol_(random_.element_of(protocols)),
        shape_(protocol_.needs_tiles ? any_tiled_shape(source, random_.one_of({1, 1, 2}), 700)
                                     : any_shape(source, 700)),
        scope_(outermost_scope(source, shape_)), threads_(shape_.extent.volume()),
        flags_(source, {"flags", "i32", {threads_ + 4}, "zeros"}),
        data_(source, {"data", "u32", {threads_ + 4}}),
        results_(source, {"results", "u32", {threads_}}) {}

  void write() {
    source_.launch(shape_, [&] {
      source_.line({"const u32 own = ", writer().value(u32, 1), " + id;"});
      (this->*protocol_.write)();
    });
  }

private:
  expression_writer writer() { return {random_, scope_, spread::varying}; }

  /// hc's atomics order the accesses around them by themselves.
  void fence() {
    if (!source_.is_hc || random_.one_in(2))
      source_.line({random_.one_of({"all", "global"}), "_memory_fence(t.barrier);"});
  }

  void wait_for(const std::string& flag) {
    source_.line(
        {filled(random_.one_of({"while (atomic_fetch_add(&$0, 0) == 0) {}",
                                "while (atomic_fetch_or(&$0, 0) != 1) {}",
                                "for (int seen = 0; seen < 1;) seen = atomic_fetch_max(&$0, 0);"}),
                {flag})});
  }
  void raise(const std::string& flag) {
    source_.line(
        {filled(random_.one_of({"atomic_exchange(&$0, 1);", "atomic_fetch_inc(&$0);"}), {flag})});
  }

  void last_tile_sums_up() {
    source_.line({"tile_static int is_last;"});
    source_.line({data_({"id"}), " = own;"});
    fence();
    source_.barrier();
    source_.line({"if (local == 0) is_last = atomic_fetch_inc(&", flags_({"0"}),
                  ") == ", source_.number(shape_.tile_counts().volume() - 1), ";"});
    source_.barrier();
    fence();
    source_.line({"if (is_last != 0)"});
    source_.line({"  for (int place = local; place < ", source_.number(threads_),
                  "; place += tile_threads)"});
    source_.line(
        {"    ", results_({"place"}), " = ", data_({"place"}), " + ", data_({"(place / 2)"}), ";"});
  }

  void tiles_form_a_chain() {
    source_.line({"tile_static u32 carried;"});
    source_.line({"if (local == ", random_.one_of({"0", "tile_threads - 1"}), ") {"});
    source_.line({"if (tile > 0)"});
    wait_for(flags_({"(tile - 1)"}));
    source_.line({"carried = ", data_({"tile"}), ";"});
    source_.line({data_({"(tile + 1)"}), " = carried * 3 + own;"});
    raise(flags_({"tile"}));
    source_.line({"}"});
    source_.barrier();
    source_.line({results_({"id"}), " = carried + own;"});
  }

  void threads_hand_over() {
    source_.line({"tile_static int ready[", shape_.tile.volume(), "];"});
    source_.line({"tile_static u32 passed[", shape_.tile.volume(), "];"});
    source_.line({"ready[local] = 0;"});
    source_.barrier();
    source_.line({"const int from = ",
                  random_.one_of({"local + 1", "local - 1", "2 * local + 1", "local + 9"}), ";"});
    source_.line({"u32 sum = own;"});
    source_.line({"if (from >= 0 && from < tile_threads) {"});
    wait_for("ready[from]");
    source_.line({"sum += 3 * passed[from];"});
    source_.line({"}"});
    source_.line({"passed[local] = sum;"});
    raise("ready[local]");
    source_.line({results_({"id"}), " = sum;"});
  }

  void tile_shares_a_view() {
    for (int round = random_.between(1, 2); round > 0; --round) {
      source_.line({data_({"id"}), " += own;"});
      source_.line({"t.barrier.wait",
                    random_.one_of({"", "_with_global_memory_fence", "_with_all_memory_fence"}),
                    "();"});
      source_.line(
          {results_({"id"}), " += ",
           data_({random_.one_of({"(id - local_x)", "(id - local_x + (local_x + 1) % tile_width)",
                                  "(id + tile_width - 1 - 2 * local_x)"})}),
           ";"});
      source_.barrier();
    }
  }

  void take_a_lock() {
    source_.line({"const int which = ", writer().subscript(random_.between(1, 4)), ";"});
    const std::string lock = flags_({"which"});
    const std::string attempt =
        filled(random_.one_in(2) ? "atomic_exchange(&$0, 1) == 0"
                                 : "(open = 0, atomic_compare_exchange(&$0, &open, 1))",
               {lock});
    const std::string work = join({data_({"which"}), " += own; atomic_exchange(&", lock, ", 0);"});
    source_.line({"int open = 0;"});
    source_.line({"if (", writer().condition(0), " || id % 7 == 0) {"});
    source_.line(
        {filled(random_.one_of({"while (!($0)) {} $1",
                                "for (bool done = false; !done;) if ($0) { $1 done = true; }",
                                "for (;;) if ($0) { $1 break; }"}),
                {attempt, work})});
    source_.line({"}"});
  }

  void retry_an_exchange() {
    source_.line({"u32* const cell = &", data_({join({"int(", writer().subscript(4), ")"})}), ";"});
    const char* const read = source_.is_hc && random_.one_in(2)
                                 ? "__atomic_load_n(cell, __ATOMIC_RELAXED)"
                                 : "atomic_fetch_add(cell, 0)";
    if (random_.one_in(3)) {
      source_.line({"u32 seen = ", read, ";"});
      return source_.line(
          {filled(random_.one_of({"while ($0 && !$1) {}", "do { if (!($0)) break; } while (!$1);",
                                  "while ($0) if ($1) break;"}),
                  {random_.one_of({"own > seen", "seen >= own", "own < seen",
                                   "i32(own) < i32(seen)", "i32(seen) <= i32(own)"}),
                   "atomic_compare_exchange(cell, &seen, own)"})});
    }
    // Only equal steps find the same values in any order.
    const bool keeps_result = random_.one_in(3);
    const char* const next =
        keeps_result ? random_.one_of({"seen + 3", "seen - 1", "seen * 5 + 1"})
                     : random_.one_of({"seen * (own | 1)", "greatest(seen, own)",
                                       "seen < own ? seen : own", "seen + own", "seen - own",
                                       "seen ^ own", "u32(least(i32(own), i32(seen)))"});
    source_.line(
        {filled(random_.one_of({"u32 seen = 0; while (!$1) {}", "u32 seen = $0; while (!$1) {}",
                                "u32 seen; do seen = $0; while (!$1);",
                                "u32 seen = $0; for (;;) if ($1) break;"}),
                {read, join({"atomic_compare_exchange(cell, &seen, ", next, ")"})})});
    if (keeps_result)
      source_.line({view(source_, {"found", "u32", {threads_}, "unordered"})({"id"}), " = seen;"});
  }

  void draw_work() {
    const std::string batch = source_.number(random_.between(1, 3));
    source_.line({"for (int first; (first = atomic_fetch_add(&", flags_({"0"}), ", ", batch,
                  ")) < ", source_.number(threads_), ";)"});
    source_.line(
        {"  for (int item = first; item < least(first + ", batch, ", ", threads_, "); ++item)"});
    source_.line({"    ", results_({"item"}), " += ", data_({"item"}), " * 3;"});
  }

  struct protocol {
    void (protocol_writer::*write)();
    bool needs_tiles;
  };
  static constexpr protocol protocols[] = {
      {&protocol_writer::last_tile_sums_up, true},  {&protocol_writer::tiles_form_a_chain, true},
      {&protocol_writer::threads_hand_over, true},  {&protocol_writer::tile_shares_a_view, true},
      {&protocol_writer::take_a_lock, false},       {&protocol_writer::retry_an_exchange, false},
      {&protocol_writer::retry_an_exchange, false}, {&protocol_writer::draw_work, false}};

  kernel_source& source_;
  random_source& random_;
  protocol protocol_;
  launch_shape shape_;
  scope scope_;
  int threads_;
  view flags_;
  view data_;
  view results_;
};

} // namespace

void write_synchronisation(kernel_source& source) { protocol_writer(source).write(); }

} // namespace random_kernels

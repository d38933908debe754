/// \file
/// Trees, scans and sorting networks on an array `cells` with one element for each thread of a
/// tile.
#include "kinds.h"
#include "shapes.h"
#include "views.h"

#include <bit>

namespace random_kernels {
namespace {

class algorithm_writer {
public:
  explicit algorithm_writer(kernel_source& source)
      : source_(source), random_(source.random), shape_(choose_shape()),
        type_(random_.one_of({u8, i16, i32, u32, u32, u64, f32, f32, f64, record})),
        size_(int(std::bit_ceil<unsigned>(shape_.tile.volume()))),
        is_guarded_(shape_.is_ragged() || size_ != shape_.tile.volume() || random_.one_in(6)) {}

  void write() {
    const std::vector<int> lengths = shape_.of_rank(shape_.extent);
    const view data(source_, {"data", type_.name, lengths});
    const view output(source_, {"out", type_.name, lengths});
    const view totals(source_, {"totals", type_.name, {shape_.tile_counts().volume()}});
    const view choices(source_, {"choices", "i32", {shape_.tile_counts().volume()}, "small", true});
    source_.launch(shape_, [&] {
      source_.offer_in_kernel(
          "size", {"const int size = ", random_.one_in(4) ? given(size_) : join({size_}), ";"});
      if (random_.one_in(8))
        source_.line({"if (", differs_by_tile(), " == 1) return;"});
      source_.line({"tile_static ", type_.name, " cells[", size_, "];"});
      load(data);
      for (int count = random_.one_of({1, 1, 2}); count > 0; --count)
        stage();
      const bool has_total = random_.one_in(2);
      if (has_total)
        source_.line({"if (local == ", random_.one_of({"0", "0", "tile_threads - 1"}), ") ",
                      totals({"tile"}), " = cells[", random_.one_of({"0", "local"}), "];"});
      if (!has_total || random_.one_in(2))
        source_.line({(random_.one_in(3) ? data : output)(own_place(shape_.rank)), " = ",
                      random_.one_of({"cells[local]", "cells[local]",
                                      "cells[tile_threads - 1 - local]", "mix(own, cells[0])"}),
                      ";"});
    });
  }

private:
  /// Mostly enough tiles for the lanes to run across them, with some left over.
  launch_shape choose_shape() {
    launch_shape shape{source_.any_tiling(), random_.one_of({1, 1, 1, 2}), {}, {}};
    shape.tile.x = shape.rank == 1 ? random_.one_of({2, 4, 8, 16, 24, 32, 64, 64, 100, 128, 256})
                                   : random_.one_of({4, 8, 16, 32});
    shape.tile.y = shape.rank == 1 ? 1 : random_.one_of({1, 2, 4, 8});
    const int rows = shape.rank == 1 ? 1 : random_.one_of({1, 2, 19});
    const int columns = rows > 2 || random_.one_in(6) ? random_.between(1, 3)
                        : shape.tile.volume() > 64    ? random_.between(17, 35)
                                                      : random_.between(17, 70);
    shape.extent = {1, rows * shape.tile.y, columns * shape.tile.x};
    if (source_.is_hc && random_.one_in(4))
      shape.extent.x += random_.below(shape.tile.x);
    return shape;
  }

  std::string differs_by_tile() { return random_.one_of({"tile % 3", "choices[tile]"}); }
  /// The rest of a test, if the cell may not exist.
  std::string and_has(const std::string& cell) const {
    return is_guarded_ ? join({" && ", cell, " < tile_threads"}) : "";
  }

  void load(const view& data) {
    const char* const mixture = type_ == record ? "merged(a, b)"
                                : type_.kind == category::real
                                    ? random_.one_of({"a + b", "a + b", "a - b", "greatest(a, b)"})
                                    : random_.one_of({"u64(a) + b", "u64(a) + b", "u64(a) * 3 + b",
                                                      "a ^ b", "least(a, b)"});
    source_.offer_in_kernel("mix", {filled("const auto mix = []($0 a, $0 b) { return $0($1); };",
                                           {type_.name, mixture})});
    source_.offer_in_kernel("less",
                            {filled("const auto less = []($0 a, $0 b) { return a$1 < b$1; };",
                                    {type_.name, type_ == record ? ".word" : ""})});
    const std::string element = data(own_place(shape_.rank));
    source_.line({type_.name, " own = ",
                  random_.one_in(4) ? join({"id < ", given(random_.below(shape_.extent.volume())),
                                            " ? ", element, " : as<", type_.name, ">(0)"})
                                    : element,
                  ";"});
    if (random_.one_in(4)) {
      const int count = shape_.extent.volume() * 2 + random_.below(200);
      const view more(source_, {"more", type_.name, {count}, "any", true});
      source_.line({"for (int place = id; place < ", more.length(0), "; place += width * height)"});
      source_.line({"  own = mix(own, ", more({"place"}), ");"});
    }
    source_.line({"cells[local] = own;"});
    source_.barrier();
  }

  void stage() {
    source_.line({random_.one_in(6) ? join({"if (", differs_by_tile(), " != 0) {"}) : "{"});
    using writer = void (algorithm_writer::*)();
    (this->*random_.one_of<writer>(
                {&algorithm_writer::halving_tree, &algorithm_writer::halving_tree,
                 &algorithm_writer::interleaved_tree, &algorithm_writer::doubling_scan,
                 &algorithm_writer::doubling_scan, &algorithm_writer::sweeping_scan,
                 &algorithm_writer::bitonic_sort, &algorithm_writer::bitonic_sort,
                 &algorithm_writer::transposition_sort, &algorithm_writer::rank_sort,
                 &algorithm_writer::butterflies, &algorithm_writer::relaxation}))();
    source_.line({"}"});
  }

  /// Runs `step` with each power of two below the size as `s`, in a loop or written out.
  void for_strides(bool rises, const std::function<void()>& step, int smallest = 1) {
    if (size_ <= 32 && random_.one_in(6)) {
      for (int stride = smallest; stride < size_; stride *= 2) {
        source_.line({"{"});
        source_.line({"const int s = ", rises ? stride : size_ / 2 / stride * smallest, ";"});
        step();
        source_.line({"}"});
      }
      return;
    }
    const std::string end =
        random_.one_in(8) ? join({"(size >> ", differs_by_tile(), ")"}) : "size";
    const char* const head = rises ? random_.one_of({"for (int s = $1; s < $0; s *= 2) {",
                                                     "for (u32 s = $1; s <= $0 / 2; s <<= 1) {"})
                                   : random_.one_of({"for (int s = $0 / 2; s >= $1; s /= 2) {",
                                                     "for (u32 s = $0 >> 1; s > $1 - 1; s >>= 1) {",
                                                     "for (int s = $0; (s >>= 1) >= $1;) {"});
    source_.line({filled(head, {end, smallest})});
    step();
    source_.line({"}"});
  }

  /// Each thread reads, and writes when all have read.
  void replace_own(const std::string& test, const std::string& value) {
    const bool is_selected = random_.one_in(2);
    source_.line({filled(is_selected ? "const auto next = $0 ? $1 : cells[local];"
                                     : "auto next = own; if ($0) next = $1;",
                         {test, value})});
    source_.barrier();
    source_.line({is_selected ? "" : join({"if (", test, ") "}), "cells[local] = next;"});
    source_.barrier();
  }

  void halving_tree() {
    const auto fold = [&] {
      source_.line({"if (local < s", and_has("local + s"),
                    ") cells[local] = mix(cells[local], cells[local + s]);"});
    };
    const bool ends_in_step = source_.is_hc && random_.one_in(3), waits_first = random_.one_in(3);
    for_strides(
        false,
        [&] {
          if (waits_first)
            source_.barrier();
          fold();
          if (!waits_first)
            source_.barrier();
        },
        ends_in_step ? 64 : 1);
    if (waits_first)
      source_.barrier();
    if (!ends_in_step)
      return;
    source_.line({"for (int s = ", std::min(size_ / 2, 32), "; s > 0; s /= 2) {"});
    fold();
    source_.line({"IN_STEP;"});
    source_.line({"}"});
    source_.barrier();
  }

  void interleaved_tree() {
    const bool is_packed = random_.one_in(2);
    for_strides(true, [&] {
      source_.line({"const int to = ", is_packed ? "2 * s * local;" : "local;"});
      source_.line({"if (",
                    is_packed
                        ? "to < size"
                        : random_.one_of({"local % (2 * s) == 0", "(local & (2 * s - 1)) == 0"}),
                    and_has("to + s"), ") cells[to] = mix(cells[to], cells[to + s]);"});
      source_.barrier();
    });
  }

  void doubling_scan() {
    if (!random_.one_in(3))
      return for_strides(true,
                         [&] { replace_own("local >= s", "mix(cells[local - s], cells[local])"); });
    const std::string halves = source_.new_name("halves");
    source_.line({"tile_static ", type_.name, " ", halves, "[2][", size_, "];"});
    source_.line({"int from = 0;"});
    source_.line({halves, "[0][local] = cells[local];"});
    source_.barrier();
    for_strides(true, [&] {
      source_.line({filled("$0[1 - from][local] = local >= s ? mix($0[from][local - s], "
                           "$0[from][local]) : $0[from][local];",
                           {halves})});
      source_.line({"from = 1 - from;"});
      source_.barrier();
    });
    source_.line({"cells[local] = ", halves, "[from][local];"});
    source_.barrier();
  }

  void sweeping_scan() {
    const auto pair_up = [&] {
      source_.line({"const int right = (local + 1) * 2 * s - 1, left = right - s;"});
      source_.line({"if (", random_.one_of({"right < size", "local < size / (2 * s)"}),
                    and_has("right"), ") {"});
    };
    for_strides(true, [&] {
      pair_up();
      source_.line({"cells[right] = mix(cells[left], cells[right]);"});
      source_.line({"}"});
      source_.barrier();
    });
    source_.line({"if (local == 0) cells[tile_threads - 1] = as<", type_.name, ">(0);"});
    source_.barrier();
    for_strides(false, [&] {
      pair_up();
      source_.line({"const auto kept = cells[left];"});
      source_.line({"cells[left] = cells[right];"});
      source_.line({"cells[right] = mix(cells[right], kept);"});
      source_.line({"}"});
      source_.barrier();
    });
  }

  void order_pair(const std::string& test, const char* ascends) {
    source_.line({"if (", test, ") {"});
    source_.line({"const auto a = cells[low], b = cells[high];"});
    source_.line({filled(
        random_.one_in(2)
            ? "if (less(b, a) == ($0)) cells[low] = b, cells[high] = a;"
            : "cells[low] = less(b, a) == ($0) ? b : a, cells[high] = less(b, a) == ($0) ? a : b;",
        {ascends})});
    source_.line({"}"});
    source_.barrier();
  }

  void bitonic_sort() {
    source_.line({"for (int run = 2; run <= size; run *= 2)"});
    source_.line({"for (int s = run / 2; s > 0; s /= 2) {"});
    if (random_.one_in(2)) {
      source_.line({"const int low = local, high = local ^ s;"});
      order_pair("high > low" + and_has("high"), "(low & run) == 0");
    } else {
      source_.line(
          {"const int low = ",
           random_.one_of({"2 * local - (local & (s - 1))", "local / s * 2 * s + local % s"}),
           ", high = low + s;"});
      order_pair("local < size / 2" + and_has("high"), "(low & run) == 0");
    }
    source_.line({"}"});
  }

  void transposition_sort() {
    source_.line(
        {"for (int phase = 0; phase < ", source_.number(random_.between(2, 9)), "; ++phase) {"});
    const bool is_packed = random_.one_in(2);
    source_.line(
        {"const int low = ", is_packed ? "2 * local + phase % 2" : "local", ", high = low + 1;"});
    order_pair(is_packed ? "high < tile_threads"
                         : "((local ^ phase) & 1) == 0 && high < tile_threads",
               "true");
    source_.line({"}"});
  }

  void rank_sort() {
    source_.line({"const auto mine = cells[local];"});
    source_.line({"int rank = 0;"});
    source_.line({"for (int other = 0; other < tile_threads; ++other)"});
    source_.line(
        {"  rank += other < local ? !less(mine, cells[other]) : less(cells[other], mine);"});
    source_.barrier();
    source_.line({"cells[rank] = mine;"});
    source_.barrier();
  }

  void butterflies() {
    for_strides(random_.one_in(2), [&] {
      replace_own(
          "true" + and_has("(local ^ s)"),
          "((local & s) != 0 ? mix(cells[local ^ s], own) : mix(cells[local], cells[local ^ s]))");
    });
  }

  /// Tiles may take different numbers of rounds.
  void relaxation() {
    source_.line(
        {"for (int round = 0; round < ",
         random_.one_of<std::string>({"5", given(6), differs_by_tile(), "as<u32>(cells[0]) % 5"}),
         "; ++round) {"});
    if (random_.one_in(2))
      replace_own("local + 1 < tile_threads - round", "mix(cells[local], cells[local + 1])");
    else
      replace_own("true", join({"mix(own, cells[",
                                random_.one_of({"(local + round) % tile_threads",
                                                "local_x * tile_height + local_y",
                                                "as<u32>(own) % tile_threads"}),
                                "])"}));
    source_.line({"}"});
    source_.barrier();
  }

  kernel_source& source_;
  random_source& random_;
  launch_shape shape_;
  value_type type_;
  int size_; ///< A power of two.
  bool is_guarded_;
};

} // namespace

void write_tile_algorithm(kernel_source& source) { algorithm_writer(source).write(); }

} // namespace random_kernels

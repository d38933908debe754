/// \file
/// Histograms, counters and extremes, beside the cases in which an update may not be put off.
#include "expressions.h"
#include "kinds.h"
#include "shapes.h"
#include "views.h"

namespace random_kernels {
namespace {

class accumulation_writer {
public:
  explicit accumulation_writer(kernel_source& source)
      : source_(source), random_(source.random),
        shape_(any_shape(source, random_.one_of({1000, 6000, 30000}))),
        scope_(outermost_scope(source, shape_, random_.one_in(6))),
        key_type_(random_.one_of({u8, u8, i16, u32})),
        keys_(source, {"keys", key_type_.name, shape_.of_rank(shape_.extent),
                       random_.one_of({"any", "any", "runs", "small"}), true}) {}

  void write() {
    source_.launch(shape_, [&] {
      source_.line({"const u32 key = ", keys_(own_place(shape_.rank)), ";"});
      scope_.variables.push_back({"key", u32});
      if (shape_.is_tiled() && random_.one_in(3))
        count_in_tile();
      for (int count = random_.between(1, 3); count > 0; --count) {
        if (random_.one_in(8))
          source_.line({"if (", writer().condition(0), " && key % 3 == 0) return;"});
        type_ = random_.one_of({i32, i32, u32, u32, f32, source_.is_hc ? u64 : u32});
        choose_operation();
        if (random_.one_in(6))
          update_own_cell();
        else if (random_.one_in(8))
          draw_tickets();
        else if (random_.one_in(6))
          gather_statistics();
        else
          update_bins();
      }
    });
  }

private:
  expression_writer writer() { return {random_, scope_, spread::varying}; }

  void choose_operation() {
    operation_ = type_ == f32 || random_.one_in(2)
                     ? "add"
                     : random_.one_of({"min", "max", "and", "or", "xor"});
  }

  /// Real sums stay small enough to be exact in any order.
  std::string any_operand() {
    if (operation_ == "add" && random_.one_in(3))
      return random_.one_of<std::string>({"1", "3", given(2)});
    std::string value =
        expression_writer(random_, scope_, random_.one_in(6) ? spread::uniform : spread::varying)
            .value(type_ == f32 ? u32 : type_, 1);
    if (type_ == f32)
      return join({"f32(", value, " % 16) - 4"});
    // One bit at a time, or else a few updates would hide all others.
    if (operation_ == "and" || operation_ == "or")
      return filled("$0$1(u32(id % 97 == 0) << $2 % 32U)",
                    {operation_ == "and" ? "~" : "", type_.name, value});
    return value;
  }

  void update(const std::string& cell) {
    if (operation_ == "add" && type_ != f32 && random_.one_in(4))
      return source_.line(
          {"atomic_fetch_", random_.one_of({"inc", "inc", "dec"}), "(&", cell, ");"});
    source_.line({"atomic_fetch_", operation_ == "add" && random_.one_in(6) ? "sub" : operation_,
                  "(&", cell, ", ", any_operand(), ");"});
  }

  std::string any_bin(int bins) {
    if (scope_.strays && random_.one_in(2))
      return join({"(int(key % ", 2 * bins + 2, ") - 2)"});
    if (key_type_ == u8 && bins >= 256 && random_.one_in(2))
      return "int(key)";
    switch (random_.below(6)) {
    case 0:
      return source_.number(random_.below(bins));
    case 1:
      return join({"int(", writer().subscript(bins), ")"});
    case 2:
      return join({"int(least<u32>(key >> 2, ", source_.number(bins), " - 1))"});
    default:
      return join(
          {"int(", random_.one_of({"key", "key", "(key + id)"}), " % ", source_.number(bins), ")"});
    }
  }

  void update_bins() {
    std::vector<int> lengths{random_.one_of({1, 1, 2, 7, 64, 256, 256, 1000, 5000, 70000})};
    if (lengths[0] <= 1000 && random_.one_in(4))
      lengths.insert(lengths.begin(), random_.between(2, 9));
    // The last column stays as it is, so that threads may read it.
    const bool is_read = !scope_.strays && random_.one_in(4);
    std::vector<int> padded = lengths;
    padded.back() += int{is_read};
    const view bins(source_, {source_.new_name("bins"), type_.name, padded,
                              operation_ == "or" ? "zeros" : "any", false, scope_.strays});
    if (is_read) {
      coordinates last(lengths.size(), "0");
      last.back() = source_.number(lengths.back());
      scope_.variables.push_back({source_.new_name("v"), type_});
      source_.line({"const auto ", scope_.variables.back().name, " = ", bins(last), ";"});
      const view seen(source_, {source_.new_name("seen"), type_.name, {shape_.extent.volume()}});
      source_.line({seen({"id"}), " = ", scope_.variables.back().name, ";"});
    }
    update_somewhere(bins, lengths);
    if (random_.one_in(3))
      update_somewhere(bins, lengths);
    if (!scope_.strays && random_.one_in(3)) {
      std::vector<int> origin(lengths.size());
      origin.back() = random_.below(lengths.back());
      lengths.back() -= origin.back();
      update_somewhere(bins.section(source_.new_name("part"), origin, lengths), lengths);
    }
  }

  void update_somewhere(const view& bins, const std::vector<int>& lengths) {
    const scope outer = scope_;
    switch (random_.below(4)) {
    case 0:
      source_.line({"if (", writer().condition(1), ") {"});
      break;
    case 1:
      source_.line({"for (int turn = 0; turn < ",
                    random_.one_of<std::string>({"3", given(3), "int(key % 4)"}), "; ++turn) {"});
      scope_.indices.insert(scope_.indices.end(), 3, {"turn", 0, 2});
      break;
    default:
      source_.line({"{"});
    }
    coordinates at;
    for (const int length : lengths)
      at.push_back(any_bin(length));
    update(bins(at));
    source_.line({"}"});
    scope_ = outer;
  }

  /// Each column of one view has its own operation.
  void gather_statistics() {
    const int rows = random_.one_of({1, 1, 5}), columns = random_.between(2, 4);
    const view table(source_, {source_.new_name("table"), type_.name, {rows, columns}});
    const int first = random_.below(columns);
    for (int column = 0; column < columns; ++column) {
      update(table({join({"int(key % ", rows, ")"}), join({(first + column) % columns})}));
      choose_operation();
    }
  }

  /// A thread must see its own updates in order with its plain accesses, through any view.
  void update_own_cell() {
    const int threads = shape_.extent.volume();
    const view cells(source_, {source_.new_name("cells"), type_.name, {threads + 1}});
    const view later = cells.section(source_.new_name("later"), {1}, {threads});
    const view seen(source_, {source_.new_name("seen"), type_.name, {threads}});
    const auto own = [&] { return random_.one_in(2) ? cells({"(id + 1)"}) : later({"id"}); };
    if (random_.one_in(3))
      source_.line({own(), " = as<", type_.name, ">(key);"});
    update(own());
    if (random_.one_in(3)) {
      operation_ = type_ == f32 ? "add" : random_.one_of({"add", "max", "xor"});
      update(own());
    } else if (random_.one_in(3)) {
      source_.line({own(), " = as<", type_.name, ">(id);"});
    } else {
      source_.line({seen({"id"}), " = ", own(), ";"});
    }
  }

  /// Compaction, in which the result matters and the order does not.
  void draw_tickets() {
    const int lists = random_.one_of({1, 1, 3}), threads = shape_.extent.volume();
    const view counts(source_, {source_.new_name("counts"), "i32", {lists}, "zeros"});
    const view kept(source_, {source_.new_name("kept"), "u32", {lists, 2 * threads}, "unordered"});
    const std::string list = join({"int(key % ", lists, ")"});
    source_.line({"if (", writer().condition(0), ") {"});
    source_.line({"const int ticket = atomic_fetch_add(&", counts({list}), ", ",
                  random_.one_of({"1", "1", "1 + id % 2"}), ");"});
    source_.line({kept({list, "ticket"}), " = id + 1;"});
    source_.line({"}"});
  }

  void count_in_tile() {
    const int bins = random_.one_of({1, 16, 100, 256});
    const view totals(source_, {"totals", "u32", {bins}});
    const std::string each_bin =
        join({"for (int bin = local; bin < ", bins, "; bin += tile_threads)"});
    source_.line({"tile_static u32 counted[", bins, "];"});
    source_.line({each_bin, " counted[bin] = 0;"});
    source_.barrier();
    source_.line(
        {"atomic_fetch_add(&counted[key % ", bins, "], ", random_.one_of({"1", "key"}), ");"});
    source_.barrier();
    source_.line({each_bin, random_.one_of({"", " if (counted[bin] != 0)"}), " atomic_fetch_add(&",
                  totals({"bin"}), ", counted[bin]);"});
  }

  kernel_source& source_;
  random_source& random_;
  launch_shape shape_;
  scope scope_;
  value_type key_type_;
  view keys_;
  value_type type_ = u32;
  std::string operation_;
};

} // namespace

void write_accumulation(kernel_source& source) { accumulation_writer(source).write(); }

} // namespace random_kernels

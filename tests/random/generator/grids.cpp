/// \file
/// Maps, products and walks over views of rank 1 to 3, some of which overlap.
#include "expressions.h"
#include "kinds.h"
#include "shapes.h"
#include "views.h"

#include <algorithm>

namespace random_kernels {
namespace {

class grid_writer {
public:
  explicit grid_writer(kernel_source& source)
      : source_(source), random_(source.random),
        type_(random_.one_of({u8, i16, u32, u32, u64, f32, f32, f64})) {}

  void write() {
    using writer = void (grid_writer::*)();
    (this->*random_.one_of<writer>({&grid_writer::map, &grid_writer::map, &grid_writer::bundles,
                                    &grid_writer::product, &grid_writer::product,
                                    &grid_writer::walks, &grid_writer::walks, &grid_writer::product,
                                    &grid_writer::interleaved_views, &grid_writer::butterflies,
                                    &grid_writer::own_array}))();
  }

private:
  expression_writer writer() { return {random_, scope_, spread::varying}; }
  view new_view(const std::vector<int>& lengths, bool is_const = false,
                const char* contents = "any") {
    return {source_,
            {source_.new_name(is_const ? "in" : "out"), type_.name, lengths, contents, is_const}};
  }
  void choose(const launch_shape& shape) {
    shape_ = shape;
    scope_ = outermost_scope(source_, shape);
  }
  void choose_untiled(int rank, int most_threads) {
    choose(any_untiled_shape(random_, rank, most_threads));
  }
  std::string maybe_guard() {
    return random_.one_in(3) ? join({"if (", writer().condition(0), ") "}) : "";
  }
  std::string mixed(const std::string& left, const std::string& right) const {
    return filled(type_.kind == category::real ? "as<$0>($1 * 3 + $2)" : "$0(u64($1) * 3 + $2)",
                  {type_.name, left, right});
  }
  void name_value(value_type type, const std::string& value) {
    scope_.variables.push_back({source_.new_name("v"), type});
    source_.line({"const ", type.name, " ", scope_.variables.back().name, " = ", value, ";"});
  }

  /// An element of a new view: the thread's own, or one that is turned, shared or looked up.
  std::string any_operand(value_type type) {
    std::vector<int> lengths = shape_.of_rank(shape_.extent);
    coordinates at = own_place(shape_.rank);
    const int dimension = random_.below(shape_.rank);
    switch (random_.below(8)) {
    case 0:
      std::swap(lengths[dimension], lengths.back());
      std::swap(at[dimension], at.back());
      break;
    case 1:
      lengths = {lengths[dimension]};
      at = {at[dimension]};
      break;
    case 2:
      at[dimension] =
          join({"(", source_.number(lengths[dimension] - 1), " - ", at[dimension], ")"});
      break;
    case 3:
      at[dimension] =
          join({"(", at[dimension], " * ", source_.number(2), " + ", random_.below(2), ")"});
      lengths[dimension] *= 2;
      break;
    case 5: {
      const view jitter(source_, {source_.new_name("jitter"), "u8", lengths, "small", true});
      const int reach = random_.one_of({1, 1, 9});
      at.back() = join({"(x + ", reach, " * ", jitter(at), ")"});
      lengths.back() += 3 * reach;
      break;
    }
    case 4:
      lengths = {random_.one_of({4, 16, 32, 64, 256})};
      at = {join({"int(", writer().value(u32, 0), " % ", lengths[0], ")"})};
      break;
    default:
      break;
    }
    return view(source_, {source_.new_name("in"), type.name, lengths, "any", true})(at);
  }

  void map() {
    choose(any_shape(source_, random_.one_of({1000, 9000})));
    const view output = new_view(shape_.of_rank(shape_.extent));
    const view twin =
        output.section("twin", std::vector<int>(shape_.rank), shape_.of_rank(shape_.extent));
    source_.launch(shape_, [&] {
      const std::string own = output(own_place(shape_.rank));
      if (random_.one_in(3))
        name_value(type_, random_.one_in(2) ? own : twin(own_place(shape_.rank)));
      for (int count = random_.between(1, 3); count > 0; --count) {
        const value_type type = random_.one_in(3) ? writer().any_type() : type_;
        name_value(type, any_operand(type));
      }
      std::string result = writer().value(type_, 1);
      for (const variable& each : scope_.variables)
        result = mixed(result, join({"as<", type_.name, ">(", each.name, ")"}));
      source_.line({maybe_guard(), own, " = ", result, ";"});
      for (int count = random_.below(3); count > 0; --count) {
        const value_type real = random_.one_of({f32, f32, f64});
        const view inexact(source_, {source_.new_name("inexact"), real.name,
                                     shape_.of_rank(shape_.extent), "inexact"});
        source_.line({maybe_guard(), inexact(own_place(shape_.rank)), " = ",
                      writer().inexact_call(real), ";"});
      }
    });
  }

  /// Records of like members, which are used whole or in part.
  void bundles() {
    choose(any_shape(source_, 5000));
    const int parts = random_.one_of({2, 3, 4, 4, 5, 8});
    const std::string type = join({"bundle<", type_.name, ", ", parts, ">"});
    const view input(source_, {"in", type, {shape_.extent.volume()}, "any", true});
    const view output(source_, {"out", type, shape_.of_rank(shape_.extent)});
    const view order(source_, {"order", "i32", {shape_.extent.volume()}, "shuffled", true, true});
    source_.launch(shape_, [&] {
      const std::string own = output(own_place(shape_.rank));
      const bool is_copy = random_.one_in(2);
      source_.line({"const auto", random_.one_of({" ", "& "}),
                    "from = ", input({random_.one_of({"id", "id", "order[id]"})}), ";"});
      source_.line(
          {is_copy ? "auto" : "auto&", " to = ", is_copy && random_.one_in(2) ? "from" : own, ";"});
      for (int part = 0; part < parts; ++part)
        if (!random_.one_in(5))
          source_.line(
              {random_.one_in(3) ? maybe_guard() : "", "to.part[", part, "] = ",
               mixed(join({"from.part[",
                           random_.one_in(8) ? writer().subscript(parts) : join({part}), "]"}),
                     join({"to.part[", (part + 1) % parts, "]"})),
               ";"});
      if (is_copy)
        source_.line({maybe_guard(), own, " = to;"});
    });
  }

  void product() {
    const int rank = random_.one_of({1, 2, 2, 2, 3}), side = random_.one_of({2, 4, 8, 16});
    const bool is_blocked = rank == 2 && random_.one_in(3);
    const int inner =
        is_blocked ? side * random_.between(1, 3) : random_.one_of({1, 3, 8, 13, 24, 37});
    if (is_blocked)
      choose({source_.any_tiling(),
              2,
              {1, side * random_.between(1, 5), side * random_.between(1, 5)},
              {1, side, side}});
    else if (random_.one_in(5))
      choose(any_tiled_shape(source_, rank, 3000));
    else
      choose_untiled(rank, random_.one_of({900, 6000}));
    const auto factor = [&](int length, const char* contents) {
      const bool is_turned = random_.one_in(2);
      return
          [=, matrix = new_view(is_turned ? std::vector{inner, length} : std::vector{length, inner},
                                true, contents)](const char* own, const char* along) {
            return is_turned ? matrix({along, own}) : matrix({own, along});
          };
    };
    const auto left = factor(shape_.extent.y, "any"), right = factor(shape_.extent.x, "small");
    const view output = new_view(shape_.of_rank(shape_.extent));
    source_.launch(shape_, [&] {
      const std::string own = output(own_place(rank)), sum = random_.one_in(3) ? own : "sum";
      source_.line({type_.name, " sum = z;"});
      if (is_blocked) {
        source_.line({filled("tile_static $0 rows[$1][$1], columns[$1][$1];", {type_.name, side})});
        source_.line({"for (int n = 0; n < ", source_.number(inner), "; n += ", side, ") {"});
        source_.line({"rows[local_y][local_x] = ", left("y", "(n + local_x)"), ";"});
        source_.line({"columns[local_y][local_x] = ", right("x", "(n + local_y)"), ";"});
        source_.barrier();
        source_.line({"for (int m = 0; m < ", side, "; ++m) ", sum,
                      " += rows[local_y][m] * columns[m][local_x];"});
        source_.barrier();
        source_.line({"}"});
      } else {
        if (random_.one_in(3))
          source_.line({"if (",
                        random_.one_of<std::string>({"x > y", "y % 5 == 3", writer().condition(0)}),
                        ") return;"});
        source_.line(
            {"for (int n = ", random_.one_of({"0", "0", "0", "0", "0", "1", "y % 3", "x % 2"}),
             "; n < ", source_.number(inner), "; ++n)"});
        source_.line({"  ", random_.one_in(3) ? maybe_guard() : "", sum, " += ", left("y", "n"),
                      " * ", right("x", "n"), ";"});
      }
      source_.line({maybe_guard(), own, random_.one_of({" += ", " -= "}), "sum;"});
    });
  }

  /// Each thread walks along a row or a column, of two views that are apart, overlap or coincide.
  void walks() {
    choose_untiled(1, random_.one_of({40, 700}));
    const int length = random_.one_of({1, 3, 8, 21, 40, 75, 130});
    const bool is_column = random_.one_in(4);
    const auto ordered = [&]<class T>(const T& across, const T& along) {
      return is_column ? std::vector{along, across} : std::vector{across, along};
    };
    const view whole = new_view(ordered(shape_.extent.x, length + 5));
    const auto part = [&](const view& data, const char* name) {
      return data.section(name, ordered(0, random_.one_of({0, 0, 0, 1, 5})),
                          ordered(shape_.extent.x, length));
    };
    const view from =
        part(random_.one_in(2) ? whole : new_view(ordered(shape_.extent.x, length + 5)), "from");
    const view to = part(whole, "to");
    const view totals = new_view({shape_.extent.x});
    source_.launch(shape_, [&] {
      const auto at = [&](const char* along) {
        return ordered(std::string("x"), std::string(along));
      };
      source_.line({type_.name, " carried = 1;"});
      for (int count = random_.one_of({1, 1, 2}); count > 0; --count) {
        source_.line({filled(
            random_.one_of({"for (int n = 0; n < $0; ++n)", "for (int n = 0; n < $0; ++n)",
                            "for (int n = $0 - 1; n >= 0; --n)", "for (int n = x % 3; n < $0; ++n)",
                            "for (int n = 1; n < $0; n += 2)"}),
            {from.length(is_column ? 0 : 1)})});
        const char* const step = random_.one_of(
            {"$0 = $1;", "$0 = $1;", "$0 += $2;", "if ($2 > 2) $0 = $1;", "$0 = carried = $1;",
             "carried += $2;", "carried = greatest(carried, $2);", "$3 += $2;", "$4 += $2;"});
        const std::string other =
            random_.one_of<std::string>({"carried", "n", to(at("(n / 2)")), to(at("n"))});
        source_.line({"  ", filled(step, {to(at("n")), mixed(from(at("n")), other), from(at("n")),
                                          to(at("0")), totals({"x"})})});
      }
      if (random_.one_in(2))
        source_.line({totals({"x"}), " += carried;"});
    });
  }

  /// Each thread has some neighbouring elements, and reads and writes them through any of three
  /// views.
  void interleaved_views() {
    choose(any_shape(source_, 7000));
    const int own = random_.between(1, 4), count = own * (shape_.extent.volume() + 3);
    const view whole = new_view({count + 2});
    const view views[] = {whole, whole.section("second", {1}, {count + 1}),
                          whole.section("third", {2}, {count})};
    const view swaps(
        source_,
        {"swaps", "i32", {shape_.extent.volume()}, random_.one_of({"small", "runs"}), true});
    const auto element = [&] {
      const int shift = random_.below(3);
      return views[shift]({join({"(owner * ", own, " + ", random_.below(own) + 2 - shift, ")"})});
    };
    source_.launch(shape_, [&] {
      source_.line({"const int owner = id",
                    random_.one_in(3) ? join({" ^ (", swaps({"(id / 4)"}), " & 3)"}) : "", ";"});
      for (int steps = random_.between(2, 5); steps > 0; --steps) {
        const std::string left = element();
        source_.line({maybe_guard(), element(), " = ", mixed(left, element()), ";"});
      }
    });
  }

  /// One launch for each distance between the partners.
  void butterflies() {
    const int count = 1 << random_.between(3, 12);
    const bool is_packed = random_.one_in(2);
    choose({tiling::none, 1, {1, 1, is_packed ? count / 2 : count}, {}});
    const view data = new_view({count});
    source_.line({"for (int s = 1; s < ", count, "; s *= 2) {"});
    source_.launch(shape_, [&] {
      if (is_packed)
        source_.line({"const int low = ",
                      random_.one_of({"2 * x - (x & (s - 1))", "x / s * 2 * s + x % s",
                                      "(x & -s) << 1 | (x & (s - 1))"}),
                      ", high = low + s;"});
      else
        source_.line({"const int low = x, high = x ^ s; if (high < low) return;"});
      source_.line({"const auto a = ", data({"low"}), ", b = ", data({"high"}), ";"});
      source_.line({random_.one_of({"", "if (a > b) "}), data({"low"}), " = ", mixed("b", "a"),
                    ", ", data({"high"}), " = a;"});
    });
    source_.line({"}"});
  }

  /// A thread's own small array, with indices that its data decide.
  void own_array() {
    choose(any_shape(source_, 1500));
    const int length = random_.one_of({2, 4, 7, 9, 16, 33}), threads = shape_.extent.volume();
    const view input = new_view({threads, length}, true), output = new_view({length, threads});
    source_.launch(shape_, [&] {
      const std::string each = join({"for (int n = 0; n < ", source_.number(length), "; ++n) "});
      source_.line({type_.name, " own[", length, "] = {};"});
      source_.line({each, "{"});
      source_.line({"const auto item = ", input({"id", "n"}), ";"});
      source_.line(
          {filled(random_.one_of({"own[as<u32>(item) % $0] += 1;", "own[(n + x) % $0] = item;",
                                  "own[n] = item + own[n / 2];",
                                  "int to = n; for (; to > 0 && item < own[to - 1]; --to) own[to] "
                                  "= own[to - 1]; own[to] = item;"}),
                  {length})});
      source_.line({"}"});
      if (shape_.is_tiled() && random_.one_in(2))
        source_.barrier();
      source_.line({each, output({"n", "id"}), " = own[",
                    random_.one_in(3) ? writer().subscript(length) : "n", "];"});
    });
  }

  kernel_source& source_;
  random_source& random_;
  value_type type_;
  launch_shape shape_;
  scope scope_;
};

} // namespace

void write_grid(kernel_source& source) { grid_writer(source).write(); }

} // namespace random_kernels

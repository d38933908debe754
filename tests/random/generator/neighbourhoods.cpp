/// \file
/// Filters: each thread reads around its own place, and deals with the border somehow.
#include "kinds.h"
#include "shapes.h"
#include "views.h"

#include <algorithm>

namespace random_kernels {
namespace {

// $0 is the coordinate, $1 the length and $2 the centre.
constexpr const char* clamps[] = {
    "std::min(std::max($0, 0), $1 - 1)",
    "greatest(0, least($0, $1 - 1))",
    "std::clamp($0, 0, $1 - 1)",
    "$0 < 0 ? 0 : $0 >= $1 ? $1 - 1 : $0",
    "$0 > $1 - 2 ? $1 - 1 : $0 > 0 ? $0 : 0",
    "u32($0) < u32($1) ? $0 : $0 < 0 ? 0 : $1 - 1",
    "int(least(u32($0), u32($1 - 1)))",
    "least(greatest($0, least(2, $1 - 1)), $1 - 1)",
    "int(fast_math::fmin(fast_math::fmax(f32($0), 0.0F), f32($1 - 1)))",
    "$0 < 0 || $0 >= $1 ? $2 : $0",
    "($0 % $1 + $1) % $1",
    "$0 & ($1 - 1)"};
// These reach no further than one length beyond the border.
constexpr const char* folds[] = {"($0 + $1) % $1",
                                 "($0 + $1) % $1",
                                 "int(u32($0 + $1) % u32($1))",
                                 "$0 < 0 ? $0 + $1 : $0 >= $1 ? $0 - $1 : $0",
                                 "$0 + $1 * (($0 < 0) - ($0 >= $1))",
                                 "$0 < 0 ? $1 - 1 : $0 >= $1 ? 0 : $0",
                                 "$0 < 0 ? -$0 : $0 >= $1 ? 2 * $1 - 2 - $0 : $0",
                                 "$0 < 0 ? -$0 - 1 : $0 > $1 - 1 ? 2 * $1 - 1 - $0 : $0",
                                 "$1 - 1 - __builtin_abs($1 - 1 - __builtin_abs($0))",
                                 "least(greatest($0, -$0), 2 * $1 - 2 - $0)"};
constexpr const char* inside_tests[] = {"$0 >= 0 && $0 < $1",           "u32($0) < u32($1)",
                                        "!($0 < 0 || $0 > $1 - 1)",     "($0 | ($1 - 1 - $0)) >= 0",
                                        "(-1 < $0) & ($0 <= $1 - 1)",   "$0 > 0 && $0 + 1 < $1",
                                        "$0 >= 0 && $0 < $1 && $0 != 5"};

enum class border { mapped, tested, avoided, padded, ignored };

struct axis {
  std::string centre;
  int radius = 0;
  int spacing = 1;
  std::string radius_text;
  std::string limit; ///< Where the border is, which may be before the input's end.
  const char* mapping = nullptr;
  const char* test = nullptr;
};

class filter_writer {
public:
  explicit filter_writer(kernel_source& source)
      : source_(source), random_(source.random),
        border_(random_.one_of({border::mapped, border::mapped, border::mapped, border::mapped,
                                border::tested, border::tested, border::tested, border::avoided,
                                border::padded, border::ignored})),
        type_(random_.one_of({u8, u8, i16, i32, u32, f32, f32, f64, record})),
        has_fixed_radius_(random_.one_in(2)), shape_(choose_shape()),
        input_(source, {"in", type_.name, choose_axes(), "any", !random_.one_in(5),
                        border_ == border::ignored}) {}

  void write() {
    const view output(source_, {"out", type_.name, shape_.of_rank(shape_.extent)});
    const view weights(source_, {"weights", "i32", {400}, "small", true});
    if (border_ == border::ignored)
      source_.allow_strays();
    const std::string result = output(own_place(shape_.rank));
    source_.launch(shape_, [&] {
      for (int dimension = 0; dimension < shape_.rank; ++dimension)
        if (axes_[dimension].limit.empty())
          axes_[dimension].limit = input_.length(dimension);
      has_patch_ = shape_.is_tiled() && !shape_.is_ragged() && scale_ == 1 &&
                   (border_ == border::mapped || border_ == border::tested) && !random_.one_in(3);
      if (has_patch_)
        fill_patch();
      if (border_ == border::avoided)
        leave_at_border(result);
      const std::string total = begin_total();
      if (random_.one_in(4))
        visit_points();
      else
        visit_window({});
      if (keeps_window_)
        sort_window();
      source_.line({result, " = as<", type_.name, ">(", total, ");"});
    });
  }

private:
  launch_shape choose_shape() {
    const int rank = random_.one_of({1, 2, 2, 2, 3});
    return random_.one_in(3) ? any_tiled_shape(source_, rank, 3000)
                             : any_untiled_shape(random_, rank, random_.one_of({900, 4000}));
  }

  /// Gives the input's lengths.
  std::vector<int> choose_axes() {
    scale_ = random_.one_in(8) ? 2 : 1;
    std::vector<int> lengths;
    const bool is_alike = !random_.one_in(4);
    for (const int threads : shape_.of_rank(shape_.extent)) {
      axis along = axes_.empty() || !is_alike ? any_axis() : axes_.back();
      const int reach = along.radius * along.spacing;
      along.centre = own_place(shape_.rank)[axes_.size()];
      if (scale_ != 1)
        along.centre = join({"(", scale_, " * ", along.centre, ")"});
      along.limit.clear();
      lengths.push_back(threads * scale_);
      if (border_ == border::padded) {
        along.centre = join({"(", along.centre, " + ", source_.number(reach), ")"});
        lengths.back() += 2 * reach;
      } else if (std::ranges::count(folds, along.mapping) != 0) {
        lengths.back() = std::max(lengths.back(), reach + 1);
      } else if (random_.one_in(6)) {
        along.limit = source_.number(random_.between(1, lengths.back()));
      }
      axes_.push_back(along);
    }
    return lengths;
  }

  axis any_axis() {
    axis along;
    along.radius = shape_.rank == 1   ? random_.one_of({1, 2, 4, 9, 20})
                   : shape_.rank == 2 ? random_.one_of({0, 1, 1, 1, 2, 3})
                                      : random_.one_of({0, 1, 1, 1});
    along.spacing = random_.one_in(8) ? 3 : 1;
    along.radius_text = has_fixed_radius_ ? join({along.radius}) : given(along.radius);
    along.mapping = random_.one_in(2) ? random_.element_of(clamps) : random_.element_of(folds);
    along.test = random_.element_of(inside_tests);
    return along;
  }

  void leave_at_border(const std::string& result) {
    std::string test;
    for (const axis& along : axes_)
      test += filled(
          random_.one_of({"$3$0 < $1 || $0 >= $2 - $1", "$3$0 - $1 < 0 || $0 + $1 > $2 - 1"}),
          {along.centre, join({along.radius_text, " * ", along.spacing}), along.limit,
           test.empty() ? "" : " || "});
    source_.line({"if (", test, ") {"});
    if (random_.one_in(2))
      source_.line({result, " = ", input_(own_place(shape_.rank)), ";"});
    source_.line({"return;"});
    source_.line({"}"});
  }

  /// Gives the result's text.
  std::string begin_total() {
    int cells = 1;
    for (const axis& along : axes_)
      cells *= 2 * along.radius + 1;
    source_.line({"int count = 0;"});
    keeps_window_ = cells <= 9 && type_ != record && random_.one_in(3);
    if (keeps_window_) {
      source_.line({type_.name, " window[9] = {};"});
      step_ = "window[count++] = $0;";
      return "window[count / 2]";
    }
    if (type_.kind == category::real) {
      source_.line({type_.name, " total = 0;"});
      step_ = random_.one_of(
          {"total += $0;", "total += $0 * weights[count++];", "total = greatest(total, $0);"});
      return "total";
    }
    source_.line({"u32 total = 0;"});
    step_ = random_.one_of({"total += as<u32>($0), ++count;",
                            "total += as<u32>($0) * weights[count++];", "absorb(total, $0);",
                            "total = greatest(total, as<u32>($0));"});
    return random_.one_of({"total", "total", "total / greatest(count, 1)"});
  }

  void sort_window() {
    source_.line({"for (int pass = 0; pass < 5; ++pass)"});
    source_.line({"  for (int place = 0; place < 8 - pass; ++place) {"});
    source_.line({"const auto low = least(window[place], window[place + 1]);"});
    source_.line({"window[place + 1] = greatest(window[place], window[place + 1]);"});
    source_.line({"window[place] = low;"});
    source_.line({"}"});
  }

  std::string mapped(const axis& along, const std::string& raw) {
    const std::string name = source_.new_name("c");
    if (along.mapping == clamps[0] && random_.one_in(2)) {
      source_.line({filled("int $0 = $1; if ($0 < 0) $0 = 0; if ($0 >= $2) $0 = $2 - 1;",
                           {name, raw, along.limit})});
      return name;
    }
    source_.line(
        {"const int ", name, " = ", filled(along.mapping, {raw, along.limit, along.centre}), ";"});
    return name;
  }

  std::string inside(const coordinates& at) {
    if (!input_.is_flat() && random_.one_in(6))
      return join({"in.get_extent().contains(index<", at.size(), ">(", listed(at), "))"});
    std::string test;
    for (std::size_t dimension = 0; dimension < at.size(); ++dimension)
      test += join({test.empty() ? "(" : " && (",
                    filled(axes_[dimension].test, {at[dimension], axes_[dimension].limit}), ")"});
    return test;
  }

  /// The input at any place.
  std::string read(coordinates at) {
    if (border_ == border::tested)
      return join(
          {"(", inside(at), " ? ", input_(at), " : as<", type_.name, ">(", random_.below(2), "))"});
    if (border_ == border::mapped)
      for (std::size_t dimension = 0; dimension < at.size(); ++dimension)
        at[dimension] = mapped(axes_[dimension], at[dimension]);
    return input_(at);
  }

  /// The tile's part of the input, with a halo.
  void fill_patch() {
    std::vector<int> sides = shape_.of_rank(shape_.tile);
    std::string bounds;
    int cells = 1;
    for (std::size_t dimension = 0; dimension < sides.size(); ++dimension) {
      sides[dimension] += 2 * axes_[dimension].radius * axes_[dimension].spacing;
      bounds += join({"[", sides[dimension], "]"});
      cells *= sides[dimension];
    }
    source_.line({"tile_static ", type_.name, " patch", bounds, ";"});
    source_.line({"for (int cell = local; cell < ", cells, "; cell += tile_threads) {"});
    coordinates at;
    std::string place = "patch";
    for (const axis& along : axes_) {
      cells /= sides[at.size()];
      const std::string within = join({"cell / ", cells, " % ", sides[at.size()]});
      place += join({"[", within, "]"});
      at.push_back(filled("($0 - local_$0 + $1 - $2)",
                          {along.centre, within, along.radius * along.spacing}));
    }
    source_.line({place, " = ", read(at), ";"});
    source_.line({"}"});
    source_.barrier();
  }

  void take(const coordinates& at) {
    if (has_patch_) {
      std::string cell = "patch";
      for (std::size_t dimension = 0; const axis& along : axes_)
        cell += filled("[$0 - $1 + local_$1 + $2]",
                       {at[dimension++], along.centre, along.radius * along.spacing});
      return source_.line({filled(step_, {cell})});
    }
    if (border_ == border::tested && !random_.one_in(3))
      return source_.line({"if (", inside(at), ") ", filled(step_, {input_(at)})});
    source_.line({filled(step_, {read(at)})});
  }

  void visit_points() {
    for (int count = random_.between(2, 7); count > 0; --count) {
      coordinates at;
      for (const axis& along : axes_)
        at.push_back(random_.one_in(3)
                         ? along.centre
                         : join({"(", along.centre, random_.one_of({" + ", " - "}),
                                 random_.one_in(2) ? along.radius_text
                                                   : join({random_.between(0, along.radius)}),
                                 ")"}));
      take(at);
    }
  }

  void visit_window(coordinates at) {
    if (at.size() == axes_.size())
      return take(at);
    const axis& along = axes_[at.size()];
    // A loop, and the coordinate in it. $0 is the counter, $1 the centre, $2 the radius, $3 the
    // spacing and $4 the length.
    constexpr std::pair<const char*, const char*> loops[] = {
        {"$0 = -$2; $0 <= $2; ++$0", "($1 + $0 * $3)"},
        {"$0 = -$2; $0 < $2 + 1; ++$0", "($1 + $0 * $3)"},
        {"$0 = $2; $0 >= -$2; --$0", "($1 - $0 * $3)"},
        {"$0 = 0; $0 < 2 * $2 + 1; ++$0", "($1 + ($0 - $2) * $3)"},
        {"$0 = $1 - $2 * $3; $0 <= $1 + $2 * $3; $0 += $3", "$0"},
        {"$0 = $1 + $2; $0 != $1 - $2 - 1; --$0", "$0"},
        {"$0 = greatest($1 - $2, 0); $0 <= least($1 + $2, $4 - 1); ++$0", "$0"}};
    const auto [head, coordinate] = random_.element_of(loops);
    const std::string counter = source_.new_name("n");
    const auto spelled = [&](const char* pattern) {
      return filled(pattern,
                    {counter, along.centre, along.radius_text, along.spacing, along.limit});
    };
    source_.line({"for (int ", spelled(head), ") {"});
    at.push_back(spelled(coordinate));
    if (border_ == border::tested && random_.one_in(3))
      source_.line({"if (!(", filled(along.test, {at.back(), along.limit}), ")) continue;"});
    visit_window(at);
    source_.line({"}"});
  }

  kernel_source& source_;
  random_source& random_;
  border border_;
  value_type type_;
  bool has_fixed_radius_;
  launch_shape shape_;
  std::vector<axis> axes_;
  int scale_ = 1;
  view input_;
  bool has_patch_ = false;
  bool keeps_window_ = false;
  const char* step_ = nullptr; ///< Takes in the element $0.
};

} // namespace

void write_neighbourhood(kernel_source& source) { filter_writer(source).write(); }

} // namespace random_kernels

#include "statements.h"

#include "expressions.h"
#include "ownership.h"
#include "text.h"

#include <map>

namespace random_kernels {
namespace {

constexpr int deepest_nesting = 4;
constexpr int deepest_loop = 3;
constexpr const char* operations[operation_count] = {"add",     "sub",    "min",    "max",
                                                     "bit_and", "bit_or", "bit_xor"};

class body_writer {
public:
  body_writer(random_source& random, const launch_shape& shape)
      : random_(random), shape_(shape), budget_(random.between(6, 20)) {}

  std::string write() {
    scope top;
    top.indices = thread_indices(shape_);
    line(top, {"u32 digest = 1;"});
    top.variables.push_back({"digest", u32});
    if (shape_.tiles != tiling::none)
      fill_tile_memory(top);
    if (shape_.tiles == tiling::fixed && random_.one_in(2))
      fill_patch(top);
    // In a long kernel, some index or other is at a border for every group of lanes.
    if (random_.one_in(5)) {
      window(top);
      budget_ = 0;
    } else if (shape_.extent.y >= 4 && random_.one_in(3)) {
      transposition(top);
      budget_ = 0;
    }
    for (int count = budget_ > 0 ? random_.between(2, 4) : 0; count > 0; --count)
      declare(top);
    while (budget_ > 0)
      statement(top);
    digest_variables(top, 1);
    line(top, {"out.digests[p.id] = digest;"});
    return text_;
  }

private:
  void line(const scope& at, std::initializer_list<piece> pieces) {
    text_ += std::string(4 + 2 * at.depth, ' ') + join(pieces) + '\n';
  }
  std::string new_name(const char* prefix) { return join({prefix, names_++}); }
  expression_writer writer(const scope& at, spread lanes) { return {random_, at, lanes}; }
  expression_writer varying(const scope& at) { return writer(at, spread::varying); }
  spread any_spread() { return random_.one_in(3) ? spread::uniform : spread::varying; }
  std::string any_value(const scope& at, value_type type) {
    return writer(at, any_spread()).value(type, 2);
  }
  /// Tiled kernels need uniform control flow more often, since only that can hold barriers.
  spread control_spread(const scope& at) {
    return at.is_tiled() && at.is_convergent && random_.one_in(2) ? spread::uniform : any_spread();
  }

  void fill_tile_memory(scope& top) {
    for (const value_type type : tile_types)
      line(top, {"shared.of_", type.name, "[p.local] = ", varying(top).value(type, 0), ";"});
    line(top, {"for (int cell = p.local; cell < cells_per_counter; cell += p.tile_threads)"});
    line(top, {"  shared.counters[cell] = 0xf0f0U << cell;"});
    line(top, {"thread.wait();"});
    for (const value_type type : tile_types)
      top.tile_arrays.push_back({type, ""});
  }

  /// The tile's threads share the cells of a rectangle. No thread may have returned.
  void fill_patch(const scope& at) {
    const int rows = random_.between(longest_patch_side / 2, longest_patch_side);
    const int columns = random_.between(5, longest_patch_side);
    const std::string row = join({"(cell / ", columns, ")"});
    const std::string column = join({"(cell % ", columns, ")"});
    scope inner;
    if (random_.one_in(5))
      inner = at;
    inner.indices.push_back({row, 0, rows - 1});
    inner.indices.push_back({column, 0, columns - 1});
    inner.indices.push_back({"p.tile", 0, most_threads, spread::uniform});
    const bool is_turned = random_.one_in(4);
    line(at, {"for (int cell = p.local; cell < ", rows * columns, "; cell += p.tile_threads)"});
    line(at, {"  shared.patch[", is_turned ? join({column, " * ", rows, " + ", row}) : "cell",
              "] = ", varying(inner).value(u32, 1), " + in.of_u32[", row, " * in.parameters[30] + ",
              column, "];"});
    if (!is_turned && random_.one_in(2))
      line(at, {"absorb(digest, element_or(shared.patch, p.local, ", rows * columns, ", 0U));"});
    line(at, {"thread.wait();"});
    line(at, {"for (int cell = p.id % 7; cell < ", rows * columns, "; cell += 7)"});
    line(at, {"  absorb(digest, shared.patch[cell]);"});
  }

  void digest_variables(const scope& at, std::size_t first) {
    for (std::size_t number = first; number < at.variables.size(); ++number)
      line(at, {"absorb(digest, ", at.variables[number].name, ");"});
  }

  void block(scope inner) {
    ++inner.depth;
    const std::size_t inherited = inner.variables.size();
    for (int count = random_.between(1, 4); count > 0; --count)
      statement(inner);
    digest_variables(inner, inherited);
  }

  void statement(scope& at) {
    const bool may_nest = --budget_ > 0 && at.depth < deepest_nesting;
    if (at.is_tiled() && at.is_convergent && random_.one_in(4))
      return may_nest ? exchange(at) : line(at, {"thread.wait();"});
    if (may_nest && random_.below(5) < 2) {
      if (at.loop_depth < deepest_loop && random_.one_in(2))
        return at.loop_depth == 0 && random_.one_in(4) ? long_walk(at) : loop(at);
      return random_.one_in(4) ? selection(at) : branch(at);
    }
    if (at.may_break != jump_rule::nobody && random_.one_in(4))
      return jump(at);
    if (random_.one_in(3) && write_tile_memory(at))
      return;
    switch (random_.below(16)) {
    case 0:
    case 1:
      return declare(at);
    case 2:
      return name_index(at);
    case 3:
    case 4:
    case 5:
      return access_output(at);
    case 6:
      return update_counter(at);
    case 7:
      return store_from_one_thread(at);
    case 8:
      return early_return(at);
    case 9:
      return random_.one_in(2) ? row_walk(at) : window(at);
    case 10:
      return row_update(at);
    default:
      return assign(at);
    }
  }

  void declare(scope& at) {
    variable added{new_name("v"), varying(at).any_type(), any_spread()};
    if (random_.one_in(4)) {
      added.length = random_.one_of({2, 3, 5, 8, 19});
      scope filling = at;
      filling.indices.push_back({"element", 0, added.length - 1, spread::uniform});
      line(at, {added.type.name, " ", added.name, "[", added.length, "];"});
      line(at, {"for (int element = 0; element < ", added.length, "; ++element)"});
      line(at, {"  ", added.name, "[element] = ", writer(filling, added.lanes).value(added.type, 1),
                ";"});
    } else {
      // A varying variable that starts uniform tempts the compiler to keep it so.
      const spread start = added.lanes == spread::uniform ? spread::uniform : any_spread();
      line(at,
           {added.type.name, " ", added.name, " = ", writer(at, start).value(added.type, 2), ";"});
    }
    at.variables.push_back(added);
  }

  void name_index(scope& at) {
    const spread lanes = any_spread();
    const bounded value = writer(at, lanes).index(2);
    at.indices.push_back({new_name("n"), value.low, value.high, lanes});
    line(at, {"[[maybe_unused]] const int ", at.indices.back().text, " = ", value.text, ";"});
  }

  void assign(const scope& at) {
    variable target = random_.element_of(at.variables);
    while (target.lanes == spread::uniform && !at.is_convergent)
      target = random_.element_of(at.variables);
    const auto source = [&] {
      return writer(at, target.lanes == spread::uniform ? spread::uniform : any_spread());
    };
    const std::string place =
        target.length == 0 ? target.name
                           : join({target.name, "[", source().subscript(target.length), "]"});
    if (target.name == "digest")
      line(at, {"absorb(digest, ", any_value(at, u32), ");"});
    else if (target.type.kind == category::integer && random_.one_in(2))
      line(at, {place, target.type == i32 ? " ^= " : " += ", source().value(target.type, 1), ";"});
    else if (target.type.kind == category::record && random_.one_in(2))
      line(at, {place, ".word += ", source().value(u32, 1), ";"});
    else
      line(at, {place, " = ", source().value(target.type, 2), ";"});
  }

  void access_output(const scope& at) {
    const value_type type = varying(at).any_type();
    if (!layouts_.contains(type.name))
      layouts_[type.name] = any_output_layout(random_, shape_);
    const output_layout& layout = layouts_[type.name];
    const std::string element =
        join({"out.of_", type.name, "[", layout.owner, " + ",
              writer(at, any_spread()).subscript(layout.slots), " * ", layout.slot_stride, "]"});
    if (random_.one_in(3))
      line(at, {"absorb(digest, ", element, ");"});
    else
      line(at, {element, " = ", any_value(at, type), ";"});
  }

  void store_from_one_thread(const scope& at) {
    if (singles_ == single_count)
      return assign(at);
    line(at, {"if (p.id == ", random_.below(shape_.extent.volume()), ")"});
    line(at, {"  out.singles[", singles_++, "] += ", any_value(at, u32), ";"});
  }

  void update_counter(const scope& at) {
    const int number = random_.below(operation_count);
    line(at,
         {"thread.update(operation::", operations[number], ", out.counters[",
          number * cells_per_counter, " + ", writer(at, any_spread()).subscript(cells_per_counter),
          "], ", any_value(at, i32), ");"});
  }

  /// Gives false if no tile memory is open for writing here.
  bool write_tile_memory(const scope& at) {
    if (!at.tile_operation.empty() && random_.one_in(2)) {
      update_tile_counter(at);
      return true;
    }
    for (const tile_array& array : at.tile_arrays)
      if (!array.own_element.empty()) {
        store_own_element(at, array);
        return true;
      }
    return false;
  }

  void update_tile_counter(const scope& at) {
    line(at,
         {"thread.update(operation::", at.tile_operation, ", shared.counters[",
          writer(at, any_spread()).subscript(cells_per_counter), "], ", any_value(at, u32), ");"});
  }

  void store_own_element(const scope& at, const tile_array& array) {
    line(at, {"shared.of_", array.type.name, "[", array.own_element,
              "] = ", varying(at).value(array.type, 1), ";"});
  }

  /// Opens some tile memory for writing, between two barriers.
  void exchange(const scope& at) {
    scope inner = at;
    // A jump would skip the closing barrier.
    inner.may_break = inner.may_continue = jump_rule::nobody;
    line(at, {"thread.wait();"});
    tile_array& array = inner.tile_arrays[random_.below(std::ssize(tile_types))];
    if (inner.tile_operation.empty() && random_.one_in(4)) {
      inner.tile_operation = random_.element_of(operations);
      update_tile_counter(inner);
    } else if (array.own_element.empty()) {
      array.own_element = any_tile_owner(random_);
      store_own_element(inner, array);
    }
    if (random_.one_in(2)) {
      line(at, {"{"});
      block(inner);
      line(at, {"}"});
    }
    line(at, {"thread.wait();"});
    if (const tile_array& outer = at.tile_arrays[&array - inner.tile_arrays.data()];
        outer.own_element.empty())
      line(at, {"absorb(digest, shared.of_", outer.type.name, "[", any_tile_owner(random_), "]);"});
  }

  void early_return(const scope& at) {
    // Two conditions, so that most threads go on to test the rest of the kernel.
    line(at,
         {"if (", writer(at, any_spread()).condition(0), " && ", varying(at).condition(0), ") {"});
    line(at, {"  out.digests[p.id] = ~digest;"});
    line(at, {"  return;"});
    line(at, {"}"});
  }

  void jump(const scope& at) {
    const bool continues = at.may_continue != jump_rule::nobody && random_.one_in(2);
    const bool is_for_tile = (continues ? at.may_continue : at.may_break) == jump_rule::whole_tile;
    if (is_for_tile && !at.is_convergent)
      return assign(at);
    scope inner = at;
    ++inner.depth;
    line(at,
         {"if (", writer(at, is_for_tile ? spread::uniform : any_spread()).condition(1), ") {"});
    if (random_.one_in(2))
      assign(inner);
    line(inner, {continues ? "continue;" : "break;"});
    line(at, {"}"});
  }

  void branch(const scope& at) {
    const spread lanes = control_spread(at);
    scope inner = at;
    inner.is_convergent &= lanes == spread::uniform;
    line(at, {"if (", writer(at, lanes).condition(2), ") {"});
    block(inner);
    if (random_.one_in(2)) {
      line(at, {"} else {"});
      block(inner);
    }
    line(at, {"}"});
  }

  /// The scope inside a loop or switch. Only one that the tile leaves together can hold barriers.
  scope breakable(scope inner, spread lanes) {
    inner.is_convergent &= lanes == spread::uniform && !random_.one_in(inner.is_tiled() ? 5 : 2);
    inner.may_break = inner.is_convergent ? jump_rule::whole_tile : jump_rule::anybody;
    return inner;
  }

  void selection(const scope& at) {
    const spread lanes = control_spread(at);
    const scope inner = breakable(at, lanes);
    const int cases = random_.between(2, 4);
    line(at, {"switch (", writer(at, lanes).value(u32, 1), " % ", cases + 2, ") {"});
    for (int label = 0; label < cases; ++label) {
      const bool is_last = label == cases - 1;
      line(at, {is_last && random_.one_in(2) ? "default" : join({"case ", label}), ": {"});
      block(inner);
      line(at, {!is_last && random_.one_in(3) ? "} [[fallthrough]];" : "} break;"});
    }
    line(at, {"}"});
  }

  void loop(const scope& at) {
    const spread lanes = control_spread(at);
    scope inner = breakable(at, lanes);
    inner.may_continue = inner.may_break;
    ++inner.loop_depth;
    const std::string counter = new_name("n");
    const int most_trips = random_.between(2, 7);
    const std::string trips = join(
        {"int(", writer(at, lanes).value(u32, 1), " % ", most_trips, ") + ", random_.below(2)});
    inner.indices.push_back({counter, 0, most_trips, lanes});
    std::string closing = "}";
    switch (random_.below(5)) {
    case 0:
      line(at, {"for (int ", counter, " = ", trips, "; ", counter, " > 0; --", counter, ") {"});
      break;
    case 1:
      line(at, {"int ", counter, " = 0;"});
      line(at, {"do {"});
      closing = join({"} while (++", counter, " < ", trips, ");"});
      break;
    case 2: {
      // The counter is a linear index here, as in a loop that strides over an array.
      const bounded start = writer(at, lanes).index(0);
      const int step = random_.between(1, 3) + (start.high - start.low) / 3;
      const int end = start.low + step * most_trips;
      inner.indices.back() = {counter, start.low, end, lanes};
      line(at, {"for (int ", counter, " = ", start.text, "; ", counter, " < ", end, "; ", counter,
                " += ", step, ") {"});
      break;
    }
    default:
      line(at, {"int ", counter, " = 0;"});
      line(at, {"for (; ", counter, " < ", trips, "; ++", counter, ") {"});
      closing = join({"} absorb(digest, ", counter, ");"});
    }
    block(inner);
    line(at, {closing});
  }

  /// Neighbouring threads step through an input together, a page or more at a time.
  void long_walk(const scope& at) {
    scope inner = breakable(at, spread::varying);
    inner.may_continue = inner.may_break;
    ++inner.loop_depth;
    const std::string counter = new_name("n");
    const std::string step =
        random_.one_in(2) ? "512" : join({"in.parameters[", random_.between(60, 90), "] * 8"});
    inner.indices.push_back({counter, 0, input_length - 1, spread::varying});
    line(at, {"for (int ", counter, " = p.x; ", counter, " < input_length; ", counter, " += ", step,
              ") {"});
    line(at, {"  absorb(digest, in.of_", random_.one_of({"u64", "f64", "record"}), "[", counter,
              "]);"});
    block(inner);
    line(at, {"}"});
  }

  /// Each thread reads a run of elements of its own.
  void row_walk(const scope& at) {
    constexpr int longest = 20;
    const std::string start = new_name("n");
    line(at, {"const int ", start, " = ",
              random_.one_of({"in.permutation[p.id] * 3", "p.x * in.parameters[3]", "p.x * 3",
                              "p.x % 200 * 20"}),
              ";"});
    line(at, {"for (int along = 0; along < in.parameters[", random_.below(longest), "]; ++along)"});
    line(at, {"  absorb(digest, in.of_", random_.one_of({"u8", "u32", "u64"}), "[", start,
              " + along]);"});
  }

  /// Each thread rewrites a part of its own row from another part, which may overlap it.
  void row_update(const scope& at) {
    constexpr int half = row_length / 2;
    const std::string rows = random_.one_of({"out.rows_of_u32[", "out.rows_of_u64["});
    const std::string to = new_name("n"), from = new_name("n"), length = new_name("n");
    const int offset = random_.between(1, half);
    const std::string row = random_.one_of({"p.id", "p.id * in.parameters[1]"});
    line(at, {"[[maybe_unused]] const int ", to, " = ", row, " * row_length + in.parameters[",
              offset, "], ", from, " = ", row, " * row_length + in.parameters[",
              random_.one_in(3) ? offset : random_.below(half), "], ", length, " = in.parameters[",
              random_.below(half), "];"});
    const std::string sources[] = {
        join({rows, from, " + along]"}),   join({rows, from, " + along]"}), join({rows, from, "]"}),
        join({rows, to, " + along - 1]"}), "in.of_u32[p.x + along]",        "along"};
    line(at, {random_.one_in(3) ? join({"for (int along = ", length, " - 1; along >= 0; --along)"})
                                : join({"for (int along = 0; along < ", length, "; ++along)"})});
    line(at, {"  ", rows, to, " + along] = digest = digest * 3 + u32(",
              sources[random_.below(std::size(sources))], " + ",
              sources[random_.below(std::size(sources))], ");"});
  }

  /// Each thread reads around its own position, as a filter does.
  void window(const scope& at) {
    constexpr int widest = 5;
    const std::string counter = new_name("n");
    const std::string radius = join({"in.parameters[", random_.below(widest + 1), "]"});
    bounded place{"p.x", -widest, shape_.extent.x + widest};
    switch (random_.below(6)) {
    case 0:
      line(at, {"for (int ", counter, " = p.x - ", radius, "; ", counter, " <= p.x + ", radius,
                "; ++", counter, ")"});
      place.text = counter;
      break;
    case 1:
      line(at, {"for (int ", counter, " = p.x + 2; ", counter, " > p.x - ", radius, "; --", counter,
                ")"});
      place.text = counter;
      break;
    case 2:
      line(at, {"for (int ", counter, " = -", radius, "; ", counter, " <= ", radius, "; ++",
                counter, ")"});
      place = {join({"(p.x", random_.one_of({" + ", " - "}), counter,
                     random_.one_of({"", "", " * 3", " * in.parameters[2]"}), ")"}),
               -3 * widest, shape_.extent.x + 3 * widest};
      break;
    case 3:
      // The index may wrap, and only the test around the loop tells the compiler its sign.
      place = {join({"int(u32(p.x) - ", radius, ")"}), 0, shape_.extent.x};
      line(at, {"if (", place.text, " >= 0) for (int ", counter, " = 0; ", counter, " < ", radius,
                "; ++", counter, ")"});
      break;
    default:
      place.text = join({"(p.x - ", radius, ")"});
    }
    scope inner = at;
    inner.indices.insert(inner.indices.end(), 2 * at.indices.size(), place);
    expression_writer reader = varying(inner);
    const std::string test = random_.one_in(3)
                                 ? join({place.text, " >= 0 && ", reader.index(1).text, " >= 0"})
                                 : reader.border_test();
    line(at, {"  absorb(digest, ", test, " ? in.of_u32[", reader.subscript(input_length),
              "] : in.of_u32[", reader.subscript(input_length), "] + 1);"});
  }

  /// Threads that are neighbours along y touch neighbouring elements.
  void transposition(const scope& at) {
    const auto length = [&](int value) {
      return random_.one_in(2) ? join({value}) : join({"in.parameters[", value, "]"});
    };
    const auto word = [&] { return random_.one_of({"u32", "f32", "u64", "f64"}); };
    if (shape_.tiles == tiling::fixed)
      line(at, {"absorb(digest, shared.of_", random_.one_of({"u32", "f64"}), "[p.local_x * ",
                length(shape_.tile.y), " + p.local_y]);"});
    if (random_.one_in(2))
      line(at, {"if (", writer(at, any_spread()).condition(0), ")"});
    const std::string row =
        random_.one_of({"p.y", "p.y", "p.y + 3", "20 - p.y", "least(p.y, 5)", "u8(p.y + 251)"});
    const std::string column = random_.one_in(3) ? varying(at).subscript(shape_.extent.x) : "p.x";
    line(at, {"absorb(digest, in.of_", word(), "[", column, " * ",
              length(shape_.extent.y + random_.below(3)), " + ", row, "]);"});
    if (random_.one_in(2))
      line(at, {"if (", writer(at, any_spread()).condition(0), ")"});
    const std::string type = word();
    line(at, {"out.of_", type, "[(p.z * p.width + p.x) * ", length(shape_.extent.y),
              " + p.y] = as<", type, ">(digest + p.id);"});
  }

  random_source& random_;
  launch_shape shape_;
  int budget_; ///< Statements still to write.
  int names_ = 0;
  int singles_ = 0;
  std::map<std::string, output_layout> layouts_; ///< By the name of the array's type.
  std::string text_;
};

} // namespace

std::string write_body(random_source& random, const launch_shape& shape) {
  return body_writer(random, shape).write();
}

} // namespace random_kernels

/// \file
/// Kernels of random statements.
///
/// All of a tile's threads that have not returned reach the same barriers. Each variable goes into
/// the thread's digest, so none is dead.
#include "exchanges.h"
#include "expressions.h"
#include "kinds.h"
#include "ownership.h"
#include "views.h"

#include <map>

namespace random_kernels {
namespace {

constexpr int deepest_nesting = 4;
constexpr int deepest_loop = 3;
constexpr int longest_patch_side = 20;
constexpr int row_length = 48;
/// Cells that one chosen thread writes.
constexpr int single_count = 64;
/// Each commutes with itself, so the order of the threads does not show.
constexpr const char* operations[] = {"add", "sub", "min", "max", "and", "or", "xor"};

class body_writer {
public:
  body_writer(kernel_source& source, bool exchanges)
      : source_(source), random_(source.random), shape_(choose_shape(exchanges)),
        budget_(exchanges ? random_.between(2, 10) : random_.between(5, 16)) {
    scope top = outermost_scope(source, shape_, random_.one_in(6));
    top.may_exchange = exchanges;
    offer_outputs(top);
    source.launch(shape_, [&] { write(top); });
  }

private:
  launch_shape choose_shape(bool exchanges) {
    for (;;) {
      const launch_shape shape = any_shape(source_, most_owners);
      // Tiles with few threads say little about wavefronts.
      if (!exchanges || !shape.is_tiled() || shape.tile.volume() >= 32 || random_.one_in(6))
        return shape;
    }
  }

  void offer_outputs(const scope& top) {
    const int threads = shape_.extent.volume(), slots = most_owners * slots_per_thread;
    const auto offer = [&](const std::string& name, const char* type, int length,
                           const char* contents = "any") {
      return view(source_, {name, type, {length}, contents, false, top.strays});
    };
    for (const value_type type : all_types) {
      const std::string name = type.name;
      offer("early_" + name, type.name, slots + overlap_)
          .section("out_" + name, {overlap_}, {slots});
      source_.offer_on_host(
          "grid_" + name,
          {filled("const auto grid_$0 = out_$0.view_as(extent<2>($1, 32));", {name, slots / 32})});
    }
    offer("digests", "u32", threads);
    offer("singles", "u32", single_count);
    offer("counters", "i32", std::size(operations) * cells_per_counter);
    offer("rows_of_u32", "u32", threads * row_length);
    offer("rows_of_u64", "u64", threads * row_length);
    offer("inexact_f32", "f32", threads, "inexact");
    offer("inexact_f64", "f64", threads, "inexact");
    const view permutation(source_, {"permutation", "i32", {threads}, "shuffled", true, true});
  }

  void write(scope& top) {
    line({"u32 digest = 1;"});
    top.variables.push_back({"digest", u32});
    if (shape_.is_tiled() && !random_.one_in(top.may_exchange ? 2 : 8))
      fill_tile_memory(top);
    if (top.may_exchange)
      exchange_in_wavefront(top);
    else if (shape_.tiles == tiling::fixed && !shape_.is_ragged() && random_.one_in(3))
      fill_patch(top);
    // In a long kernel, some index or other is at a border for every group of lanes.
    if (!top.may_exchange && random_.one_in(8)) {
      window(top);
      budget_ = 0;
    } else if (!top.may_exchange && shape_.extent.y >= 4 && random_.one_in(4)) {
      transposition(top);
      budget_ = 0;
    }
    for (int count = budget_ > 0 ? random_.between(1, top.may_exchange ? 1 : 3) : 0; count > 0;
         --count)
      declare(top);
    while (budget_ > 0)
      statement(top);
    digest_variables(top, 1);
    line({"digests[id] = digest;"});
  }

  void line(std::initializer_list<piece> pieces) { source_.line(pieces); }
  std::string new_name(const char* prefix) { return source_.new_name(prefix); }
  expression_writer writer(const scope& at, spread lanes) { return {random_, at, lanes}; }
  expression_writer varying(const scope& at) { return writer(at, spread::varying); }
  spread any_spread() { return random_.one_in(3) ? spread::uniform : spread::varying; }
  std::string any_value(const scope& at, value_type type) {
    return writer(at, any_spread()).value(type, 2);
  }
  /// Tiled kernels need uniform control flow more often, since only that can hold barriers.
  spread control_spread(const scope& at) {
    return at.has_barriers() && at.is_convergent && random_.one_in(2) ? spread::uniform
                                                                      : any_spread();
  }

  void fill_tile_memory(scope& top) {
    std::vector<tile_array> arrays = {{random_.one_of({u32, u32, f32}), ""}};
    if (random_.one_in(2))
      arrays.push_back({random_.one_of({u8, i16, f64, record}), ""});
    for (const auto& [type, own_element] : arrays) {
      line({"tile_static ", type.name, " shared_", type.name, "[", most_tile_threads, "];"});
      line({"shared_", type.name, "[local] = ", varying(top).value(type, 0), ";"});
    }
    top.has_tile_counters = random_.one_in(2);
    if (top.has_tile_counters) {
      line({"tile_static u32 shared_counters[", cells_per_counter, "];"});
      line({"for (int cell = local; cell < ", cells_per_counter, "; cell += tile_threads)"});
      line({"  shared_counters[cell] = 0xf0f0U << cell;"});
    }
    source_.barrier();
    top.tile_arrays = arrays;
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
    inner.indices.push_back({"tile", 0, most_owners, spread::uniform});
    const bool is_turned = random_.one_in(4);
    line({"tile_static u32 shared_patch[", rows * columns, "];"});
    line({"for (int cell = local; cell < ", rows * columns, "; cell += tile_threads)"});
    line({"  shared_patch[", is_turned ? join({column, " * ", rows, " + ", row}) : "cell",
          "] = ", varying(inner).value(u32, 1), " + in_u32[", row, " * k30 + ", column, "];"});
    if (!is_turned && random_.one_in(2))
      line({"absorb(digest, element_or(shared_patch, local, ", rows * columns, ", 0U));"});
    source_.barrier();
    line({"for (int cell = id % 7; cell < ", rows * columns, "; cell += 7)"});
    line({"  absorb(digest, shared_patch[cell]);"});
  }

  void digest_variables(const scope& at, std::size_t first) {
    for (std::size_t number = first; number < at.variables.size(); ++number)
      line({"absorb(digest, ", at.variables[number].name, ");"});
  }

  /// A branch that may leave a loop is no part of the loop to a compiler, so it would be open which
  /// lanes call a wavefront function there together.
  void block(scope inner, bool is_loop_body = false) {
    ++inner.depth;
    if (inner.may_exchange && inner.loop_depth > 0 && !is_loop_body)
      inner.may_break = inner.may_continue = jump_rule::nobody;
    const std::size_t inherited = inner.variables.size();
    for (int count = random_.between(1, 4); count > 0; --count)
      statement(inner);
    digest_variables(inner, inherited);
  }

  void statement(scope& at) {
    const bool may_nest = --budget_ > 0 && at.depth < deepest_nesting;
    if (at.may_exchange && random_.one_in(3))
      return exchange_in_wavefront(at);
    if (at.has_barriers() && at.is_convergent && random_.one_in(4))
      return may_nest ? exchange(at) : source_.barrier();
    if (may_nest && random_.below(5) < 2) {
      if (at.loop_depth < deepest_loop && random_.one_in(2))
        return at.loop_depth == 0 && random_.one_in(4) ? long_walk(at) : loop(at);
      return random_.one_in(4) ? selection(at) : branch(at);
    }
    if (at.may_break != jump_rule::nobody && random_.one_in(4))
      return jump(at);
    if (random_.one_in(3) && write_tile_memory(at))
      return;
    switch (random_.below(18)) {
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
      return at.may_return ? early_return(at) : assign(at);
    case 9:
      return random_.one_in(2) ? row_walk() : window(at);
    case 10:
      return row_update();
    case 11:
      return call_inexact(at);
    case 12:
      if (shape_.is_tiled() && at.is_convergent)
        return line(
            {random_.one_of({"all", "global", "tile_static"}), "_memory_fence(t.barrier);"});
      [[fallthrough]];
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
      line({added.type.name, " ", added.name, "[", added.length, "];"});
      line({"for (int element = 0; element < ", added.length, "; ++element)"});
      line({"  ", added.name, "[element] = ", writer(filling, added.lanes).value(added.type, 1),
            ";"});
    } else {
      // A varying variable that starts uniform tempts the compiler to keep it so.
      const spread start = added.lanes == spread::uniform ? spread::uniform : any_spread();
      line({added.type.name, " ", added.name, " = ", writer(at, start).value(added.type, 2), ";"});
    }
    at.variables.push_back(added);
  }

  void name_index(scope& at) {
    const spread lanes = any_spread();
    const bounded value = writer(at, lanes).index(2);
    at.indices.push_back({new_name("n"), value.low, value.high, lanes});
    line({"[[maybe_unused]] const int ", at.indices.back().text, " = ", value.text, ";"});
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
      line({"absorb(digest, ", any_value(at, u32), ");"});
    else if (target.type.kind == category::integer && random_.one_in(2))
      line({place, target.type == i32 ? " ^= " : " += ", source().value(target.type, 1), ";"});
    else if (target.type.kind == category::record && random_.one_in(2))
      line({place, ".word += ", source().value(u32, 1), ";"});
    else
      line({place, " = ", source().value(target.type, 2), ";"});
  }

  void exchange_in_wavefront(scope& at) { at.variables.push_back(write_exchange(source_, at)); }

  void call_inexact(const scope& at) {
    const value_type real = random_.one_of({f32, f64});
    line({"inexact_", real.name, "[id] = ", writer(at, any_spread()).inexact_call(real), ";"});
  }

  /// The views out_, early_ and grid_ of a type overlap.
  void access_output(const scope& at) {
    const value_type type = varying(at).any_type();
    if (!layouts_.contains(type.name))
      layouts_[type.name] = any_output_layout(random_, shape_);
    const output_layout& layout = layouts_[type.name];
    const std::string place =
        join({"int(", layout.owner, " + ", writer(at, any_spread()).subscript(layout.slots), " * ",
              layout.slot_stride, ")"});
    const char* const spelling =
        at.strays ? random_.one_of({"early_$0[$1 + $2]", "early_$0[$1 + ($3 ? $2 : -9000)]",
                                    "early_$0[$3 ? $1 + $2 : 1 << 30]"})
                  : random_.one_of({"out_$0[$1]", "out_$0[$1]", "out_$0[$1]", "early_$0[$1 + $2]",
                                    "grid_$0($1 / 32, $1 % 32)"});
    const std::string element =
        filled(spelling, {type.name, place, source_.number(overlap_), varying(at).condition(0)});
    if (random_.one_in(3))
      line({"absorb(digest, ", element, ");"});
    else
      line({element, " = ", any_value(at, type), ";"});
  }

  void store_from_one_thread(const scope& at) {
    if (singles_ == single_count)
      return assign(at);
    line({"if (id == ", random_.below(shape_.extent.volume()), ")"});
    line({"  singles[", singles_++, "] += ", any_value(at, u32), ";"});
  }

  void update_counter(const scope& at) {
    const int number = random_.below(std::size(operations));
    line({"atomic_fetch_", operations[number], "(&counters[", number * cells_per_counter, " + ",
          writer(at, any_spread()).subscript(cells_per_counter), "], ", any_value(at, i32), ");"});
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
    line({"atomic_fetch_", at.tile_operation, "(&shared_counters[",
          writer(at, any_spread()).subscript(cells_per_counter), "], ", any_value(at, u32), ");"});
  }

  void store_own_element(const scope& at, const tile_array& array) {
    line({"shared_", array.type.name, "[", array.own_element,
          "] = ", varying(at).value(array.type, 1), ";"});
  }

  /// Opens some tile memory for writing, between two barriers.
  void exchange(const scope& at) {
    scope inner = at;
    // A jump would skip the closing barrier.
    inner.may_break = inner.may_continue = jump_rule::nobody;
    source_.barrier();
    tile_array& array = inner.tile_arrays[random_.below(std::ssize(inner.tile_arrays))];
    if (at.has_tile_counters && inner.tile_operation.empty() && random_.one_in(3)) {
      inner.tile_operation = random_.element_of(operations);
      update_tile_counter(inner);
    } else if (array.own_element.empty()) {
      array.own_element = any_tile_owner(random_);
      store_own_element(inner, array);
    }
    if (random_.one_in(2)) {
      line({"{"});
      block(inner);
      line({"}"});
    }
    source_.barrier();
    if (const tile_array& outer = at.tile_arrays[&array - inner.tile_arrays.data()];
        outer.own_element.empty())
      line({"absorb(digest, shared_", outer.type.name, "[", any_tile_owner(random_), "]);"});
  }

  void early_return(const scope& at) {
    // Two conditions, so that most threads go on to test the rest of the kernel.
    line({"if (", writer(at, any_spread()).condition(0), " && ", varying(at).condition(0), ") {"});
    line({"digests[id] = ~digest;"});
    line({"return;"});
    line({"}"});
  }

  void jump(const scope& at) {
    const bool continues = at.may_continue != jump_rule::nobody && random_.one_in(2);
    const bool is_for_tile = (continues ? at.may_continue : at.may_break) == jump_rule::whole_tile;
    if (is_for_tile && !at.is_convergent)
      return assign(at);
    scope inner = at;
    ++inner.depth;
    line({"if (", writer(at, is_for_tile ? spread::uniform : any_spread()).condition(1), ") {"});
    if (random_.one_in(2))
      assign(inner);
    line({continues ? "continue;" : "break;"});
    line({"}"});
  }

  void branch(const scope& at) {
    const spread lanes = control_spread(at);
    scope inner = at;
    inner.is_convergent &= lanes == spread::uniform;
    line({"if (", writer(at, lanes).condition(2), ") {"});
    block(inner);
    if (random_.one_in(2)) {
      line({"} else {"});
      block(inner);
    }
    line({"}"});
  }

  /// The scope inside a loop or switch. Only one that the tile leaves together can hold barriers.
  scope breakable(scope inner, spread lanes) {
    inner.is_convergent &=
        lanes == spread::uniform && !random_.one_in(inner.has_barriers() ? 5 : 2);
    inner.may_break = inner.is_convergent ? jump_rule::whole_tile : jump_rule::anybody;
    return inner;
  }

  void selection(const scope& at) {
    const spread lanes = control_spread(at);
    scope inner = breakable(at, lanes);
    const bool falls_through = random_.one_in(2);
    // Lanes that fall into a case need not meet those that jump to it.
    inner.may_exchange &= !falls_through;
    if (at.may_exchange)
      inner.may_break = inner.may_continue = jump_rule::nobody;
    const int cases = random_.between(2, 4);
    line({"switch (", writer(at, lanes).value(u32, 1), " % ", cases + 2, ") {"});
    for (int label = 0; label < cases; ++label) {
      const bool is_last = label == cases - 1;
      line({is_last && random_.one_in(2) ? "default" : join({"case ", label}), ": {"});
      block(inner);
      line({!is_last && falls_through && random_.one_in(2) ? "} [[fallthrough]];" : "} break;"});
    }
    line({"}"});
  }

  void loop_body(scope inner) {
    if (inner.may_exchange) {
      line({"EACH_TRIP;"});
      inner.may_return = false;
    }
    block(inner, /*is_loop_body=*/true);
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
      line({"for (int ", counter, " = ", trips, "; ", counter, " > 0; --", counter, ") {"});
      break;
    case 1:
      line({"int ", counter, " = 0;"});
      line({"do {"});
      closing = join({"} while (++", counter, " < ", trips, ");"});
      break;
    case 2: {
      // The counter is a linear index here, as in a loop that strides over an array.
      const bounded start = writer(at, lanes).index(0);
      const int step = random_.between(1, 3) + (start.high - start.low) / 3;
      const int end = start.low + step * most_trips;
      inner.indices.back() = {counter, start.low, end, lanes};
      line({"for (int ", counter, " = ", start.text, "; ", counter, " < ", end, "; ", counter,
            " += ", step, ") {"});
      break;
    }
    default:
      line({"int ", counter, " = 0;"});
      line({"for (; ", counter, " < ", trips, "; ++", counter, ") {"});
      closing = join({"} absorb(digest, ", counter, ");"});
    }
    loop_body(inner);
    line({closing});
  }

  /// Neighbouring threads step through an input together, a page or more at a time.
  void long_walk(const scope& at) {
    scope inner = breakable(at, spread::varying);
    inner.may_continue = inner.may_break;
    ++inner.loop_depth;
    const std::string counter = new_name("n");
    const std::string step =
        random_.one_in(2) ? "512" : join({given(random_.between(60, 90)), " * 8"});
    inner.indices.push_back({counter, 0, input_length - 1, spread::varying});
    line({"for (int ", counter, " = x; ", counter, " < ", input_length, "; ", counter, " += ", step,
          ") {"});
    line({"absorb(digest, in_", random_.one_of({"u64", "f64", "record"}), "[", counter, "]);"});
    loop_body(inner);
    line({"}"});
  }

  /// Each thread reads a run of elements of its own.
  void row_walk() {
    constexpr int longest = 20;
    const std::string start = new_name("n");
    line({"const int ", start, " = ",
          random_.one_of(
              {"permutation[id] * 3 / 2", "x % 1024 * k3", "x * 3 % 4000", "x % 200 * 20"}),
          ";"});
    line({"for (int along = 0; along < ", given(random_.below(longest)), "; ++along)"});
    line({"  absorb(digest, in_", random_.one_of({"u8", "u32", "u64"}), "[", start, " + along]);"});
  }

  /// Each thread rewrites a part of its own row from another part, which may overlap it.
  void row_update() {
    constexpr int half = row_length / 2;
    const std::string rows = random_.one_of({"rows_of_u32[", "rows_of_u64["});
    const std::string to = new_name("n"), from = new_name("n"), length = new_name("n");
    const int offset = random_.between(1, half);
    const std::string row = random_.one_of({"id", "id * k1"});
    line({"[[maybe_unused]] const int ",
          to,
          " = ",
          row,
          " * ",
          row_length,
          " + ",
          given(offset),
          ", ",
          from,
          " = ",
          row,
          " * ",
          row_length,
          " + ",
          given(random_.one_in(3) ? offset : random_.below(half)),
          ", ",
          length,
          " = ",
          given(random_.below(half)),
          ";"});
    const std::string sources[] = {join({rows, from, " + along]"}),
                                   join({rows, from, " + along]"}),
                                   join({rows, from, "]"}),
                                   join({rows, to, " + along - 1]"}),
                                   "in_u32[x + along]",
                                   "along"};
    line({random_.one_in(3) ? join({"for (int along = ", length, " - 1; along >= 0; --along)"})
                            : join({"for (int along = 0; along < ", length, "; ++along)"})});
    line({"  ", rows, to, " + along] = digest = digest * 3 + u32(",
          sources[random_.below(std::size(sources))], " + ",
          sources[random_.below(std::size(sources))], ");"});
  }

  /// Each thread reads around its own position, as a filter does.
  void window(const scope& at) {
    constexpr int widest = 5;
    const std::string counter = new_name("n");
    const std::string radius = given(random_.below(widest + 1));
    bounded place{"x", -widest, shape_.extent.x + widest};
    switch (random_.below(6)) {
    case 0:
      line({"for (int ", counter, " = x - ", radius, "; ", counter, " <= x + ", radius, "; ++",
            counter, ")"});
      place.text = counter;
      break;
    case 1:
      line({"for (int ", counter, " = x + 2; ", counter, " > x - ", radius, "; --", counter, ")"});
      place.text = counter;
      break;
    case 2:
      line({"for (int ", counter, " = -", radius, "; ", counter, " <= ", radius, "; ++", counter,
            ")"});
      place = {join({"(x", random_.one_of({" + ", " - "}), counter,
                     random_.one_of({"", "", " * 3", " * k2"}), ")"}),
               -3 * widest, shape_.extent.x + 3 * widest};
      break;
    case 3:
      // The index may wrap, and only the test around the loop tells the compiler its sign.
      place = {join({"int(u32(x) - ", radius, ")"}), 0, shape_.extent.x};
      line({"if (", place.text, " >= 0) for (int ", counter, " = 0; ", counter, " < ", radius,
            "; ++", counter, ")"});
      break;
    default:
      place.text = join({"(x - ", radius, ")"});
    }
    scope inner = at;
    inner.indices.insert(inner.indices.end(), 2 * at.indices.size(), place);
    expression_writer reader = varying(inner);
    const std::string test = random_.one_in(3)
                                 ? join({place.text, " >= 0 && ", reader.index(1).text, " >= 0"})
                                 : reader.border_test();
    line({"  absorb(digest, ", test, " ? in_u32[", reader.subscript(input_length), "] : in_u32[",
          reader.subscript(input_length), "] + 1);"});
  }

  /// Threads that are neighbours along y touch neighbouring elements.
  void transposition(const scope& at) {
    const auto length = [&](int value) { return random_.one_in(2) ? join({value}) : given(value); };
    const auto word = [&] { return random_.one_of({"u32", "f32", "u64", "f64"}); };
    if (at.has_barriers() && !shape_.is_ragged())
      line({"absorb(digest, shared_", at.tile_arrays[0].type.name, "[local_x * ",
            length(shape_.tile.y), " + local_y]);"});
    if (random_.one_in(2))
      line({"if (", writer(at, any_spread()).condition(0), ")"});
    const std::string row =
        random_.one_of({"y", "y", "y + 3", "70 - y", "least(y, 5)", "u8(y + 251)"});
    const std::string column = shape_.extent.x > 500 || random_.one_in(3)
                                   ? varying(at).subscript(std::min(shape_.extent.x, 500))
                                   : "x";
    line({"absorb(digest, in_", word(), "[", column, " * ",
          length(shape_.extent.y + random_.below(3)), " + ", row, "]);"});
    if (random_.one_in(2))
      line({"if (", writer(at, any_spread()).condition(0), ")"});
    const std::string type = word();
    line({"out_", type, "[(z * width + x) * ", length(shape_.extent.y), " + y] = as<", type,
          ">(digest + id);"});
  }

  kernel_source& source_;
  random_source& random_;
  launch_shape shape_;
  int budget_; ///< Statements still to write.
  int overlap_ = random_.between(1, 20);
  int singles_ = 0;
  std::map<std::string, output_layout> layouts_; ///< By the name of the array's type.
};

} // namespace

void write_statements(kernel_source& source) { const body_writer plain(source, false); }
void write_wavefront_statements(kernel_source& source) { const body_writer mixed(source, true); }

} // namespace random_kernels

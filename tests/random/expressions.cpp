/// \file
/// Values and conditions.
#include "expressions.h"

#include "text.h"

namespace random_kernels {

value_type expression_writer::any_type() {
  return random_.one_in(3) ? u32 : random_.element_of(all_types);
}

std::string expression_writer::constant(value_type type) {
  if (type.kind == category::record)
    return join({"make_record(", constant(u32), ", ", constant(f32), ")"});
  if (type.kind == category::integer && random_.one_in(3))
    return join({type.name, "(", random_.bits() >> (64 - type.bits), "U)"});
  return join({type.name, "(", random_.between(-3, 20), ")"});
}

std::string expression_writer::variable_value(value_type type) {
  std::vector<variable> usable;
  for (const variable& candidate : scope_.variables)
    if (may_use(candidate.lanes))
      usable.push_back(candidate);
  if (usable.empty())
    return constant(type);
  const variable chosen = random_.element_of(usable);
  const std::string text =
      chosen.length == 0 ? chosen.name : join({chosen.name, "[", subscript(chosen.length), "]"});
  return chosen.type == type ? text : join({"as<", type.name, ">(", text, ")"});
}

std::string expression_writer::input_value(value_type type) {
  if (random_.one_in(6))
    return join({"(", border_test(), " ? ", input_value(type), " : ", input_value(type), ")"});
  if (!random_.one_in(4))
    return join({"in.of_", type.name, "[", subscript(input_length), "]"});
  const bounded at = index(random_.below(3));
  return join({"element_or(in.of_", type.name, ", ", at.text, ", ",
               random_.one_of({5, 37, 100, input_length}), ", ", constant(type), ")"});
}

std::string expression_writer::tile_value(value_type type) {
  const std::string conversion = join({"as<", type.name, ">(shared."});
  if (scope_.tile_operation.empty() && random_.one_in(4))
    return join({conversion, "counters[", subscript(cells_per_counter), "])"});
  const tile_array array = random_.element_of(scope_.tile_arrays);
  if (array.own_element.empty())
    return join({conversion, "of_", array.type.name, "[", subscript(most_tile_threads),
                 " % p.tile_threads])"});
  if (lanes_ == spread::uniform)
    return constant(type);
  return join({conversion, "of_", array.type.name, "[", array.own_element, "])"});
}

std::string expression_writer::leaf(value_type type) {
  switch (random_.below(10)) {
  case 0:
    return constant(type);
  case 1:
    return join({"as<", type.name, ">(", index(1).text, ")"});
  case 2:
  case 3:
    return input_value(type);
  case 4:
  case 5:
    return scope_.is_tiled() ? tile_value(type) : input_value(type);
  default:
    return variable_value(type);
  }
}

std::string expression_writer::integer_operation(value_type type, int depth) {
  const std::string left = value(type, depth - 1);
  const std::string right = value(type, depth - 1);
  // Unsigned, and wide enough not to be promoted to int.
  const std::string wrapping = type.bits == 64 ? "u64(" : "u32(";
  const std::string distance = random_.one_in(2) ? join({random_.below(type.bits)})
                                                 : join({"(", right, " & ", type.bits - 1, ")"});
  switch (random_.below(9)) {
  case 0:
    return join({random_.one_of({"least(", "greatest("}), left, ", ", right, ")"});
  case 1:
    return join({random_.one_of({"quotient_of(", "remainder_of("}), left, ", ", type.name, "(",
                 right, random_.one_of({"", " % 4", " & 7"}), "))"});
  case 2:
    return join({type.name, "(", wrapping, left, ") << ", distance, ")"});
  case 3:
    return join({type.name, "(", left, " >> ", distance, ")"});
  case 4:
    return join({type.name, "(", left, random_.one_of({" ^ ", " & ", " | "}), right, ")"});
  default:
    return join({type.name, "(", wrapping, left, ")", random_.one_of({" + ", " - ", " * "}),
                 wrapping, right, "))"});
  }
}

std::string expression_writer::real_operation(value_type type, int depth) {
  const std::string left = value(type, depth - 1);
  const std::string right = value(type, depth - 1);
  switch (random_.below(4)) {
  case 0:
    return join({random_.one_of({"least(", "greatest("}), left, ", ", right, ")"});
  case 1:
    return join({"saturated(", left, random_.one_of({" + ", " - "}), right, ")"});
  case 2:
    return join({"as<", type.name, ">(", left, " / 4 - ", right, ")"});
  default:
    return join({"as<", type.name, ">(", left, " * ", right, " + ", leaf(type), ")"});
  }
}

std::string expression_writer::record_operation(int depth) {
  if (random_.one_in(2))
    return join({"make_record(", value(u32, depth - 1), ", ", value(f32, depth - 1), ")"});
  return join({"merged(", value(record, depth - 1), ", ", value(record, depth - 1), ")"});
}

std::string expression_writer::value(value_type type, int depth) {
  if (depth <= 0 || random_.one_in(5))
    return leaf(type);
  if (random_.one_in(7))
    return join({"(", condition(depth - 1), " ? ", value(type, depth - 1), " : ",
                 value(type, depth - 1), ")"});
  if (random_.one_in(8))
    return join({"as<", type.name, ">(", value(any_type(), depth - 1), ")"});
  if (type.kind == category::record)
    return record_operation(depth);
  return type.kind == category::real ? real_operation(type, depth) : integer_operation(type, depth);
}

std::string expression_writer::border_test() {
  const bounded tested = index(random_.below(2));
  const std::string limit = random_.one_in(4)
                                ? expression_writer(random_, scope_, spread::uniform).index(0).text
                                : join({random_.between(tested.low, tested.high)});
  return join({"(", tested.text,
               random_.one_of({" < ", " <= ", " > ", " >= ", " == ", " == ", " != "}), limit, ")"});
}

std::string expression_writer::condition(int depth) {
  if (depth > 0 && random_.one_in(2)) {
    expression_writer uniform(random_, scope_, spread::uniform);
    return join({"(", (random_.one_in(3) ? uniform : *this).condition(depth - 1),
                 random_.one_of({" && ", " || ", " && !", " != "}), condition(depth - 1), ")"});
  }
  if (random_.one_in(2))
    return border_test();
  if (random_.one_in(2))
    return join({"(", value(u32, depth), " % ", random_.between(2, 5),
                 random_.one_of({" == ", " != "}), "0)"});
  const value_type type = random_.one_of({u8, i16, i32, u32, u64, f32, f64});
  return join({"(", value(type, depth), random_.one_of({" < ", " >= "}), leaf(type), ")"});
}

} // namespace random_kernels

/// \file
/// Values and conditions.
#include "expressions.h"

#include "random/text.h"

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
  if (scope_.strays && random_.one_in(2))
    return join(
        {"in_", type.name, "[", index(2).text, random_.one_of({"", " - 9", " + 4000"}), "]"});
  if (!random_.one_in(4))
    return join({"in_", type.name, "[", subscript(input_length), "]"});
  const bounded at = index(random_.below(3));
  return join({"element_or(in_", type.name, ", ", at.text, ", ",
               random_.one_of({5, 37, 100, input_length}), ", ", constant(type), ")"});
}

std::string expression_writer::tile_value(value_type type) {
  const std::string conversion = join({"as<", type.name, ">(shared_"});
  if (scope_.has_tile_counters && scope_.tile_operation.empty() && random_.one_in(4))
    return join({conversion, "counters[", subscript(cells_per_counter), "])"});
  const tile_array array = random_.element_of(scope_.tile_arrays);
  if (array.own_element.empty())
    return join(
        {conversion, array.type.name, "[", subscript(most_tile_threads), " % tile_threads])"});
  if (lanes_ == spread::uniform)
    return constant(type);
  return join({conversion, array.type.name, "[", array.own_element, "])"});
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
    return scope_.has_barriers() ? tile_value(type) : input_value(type);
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
  switch (random_.below(5)) {
  case 4:
    return exact_call(type, left, right);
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

std::string expression_writer::exact_call(value_type type, const std::string& left,
                                          const std::string& right) {
  const char* const call =
      random_.one_of({"$0::floor($1 / 8)", "$0::ceil($1 / 8)", "$0::trunc($1 / 8)",
                      "$0::round($1 / 8)", "$0::fabs($1)", "$0::fmin($1, $2)", "$0::fmax($1, $2)",
                      "$0::fmod($1, $3(7))", "as<$3>($0::ldexp($1, 3))",
                      "precise_math::nearbyint($1 / 4)", "as<$3>(precise_math::fma($1, $2, $3(5)))",
                      "as<$3>(precise_math::sqrt($0::fabs($1)) * 32)"});
  return filled(call, {type == f32 && random_.one_in(2) ? "fast_math" : "precise_math", left, right,
                       type.name});
}

std::string expression_writer::inexact_call(value_type real) {
  const auto argument = [&] { return join({"fraction<", real.name, ">(", value(u32, 1), ")"}); };
  const bool is_fast = real == f32 && random_.one_in(2);
  const char* const call =
      is_fast || !random_.one_in(3)
          ? random_.one_of({"acos($0)", "asin($0)", "atan($0 * 8)", "atan2($0, $1)", "cos($0 * 3)",
                            "cosh($0)", "exp($0 * 8 - 4)", "exp2($0 * 8)", "log($0 * 4)",
                            "log10($0)", "log2($0)", "pow($0, $1)", "rsqrt($0)", "sin($0 * 3)",
                            "sinh($0)", "sqrt($0)", "tan($0)", "tanh($0 * 4)"})
          : random_.one_of({"asinh($0)", "atanh($0)", "cbrt($0)", "cos($0 * 900)", "erf($0 * 2)",
                            "erfc($0)", "expm1($0)", "hypot($0, $1)", "log1p($0)",
                            "sin($0 * 900)"});
  return join({is_fast ? "fast_math::" : "precise_math::", filled(call, {argument(), argument()})});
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

#include "exchanges.h"

#include "expressions.h"

namespace random_kernels {
namespace {

std::string any_vote(random_source& random, expression_writer& writer) {
  const char* const vote =
      random.one_of({"__any($0)", "__all($0)", "__ballot($0)", "__ballot($0)",
                     "__activelanecount_u32_b1($0)", "__activelaneid_u32()",
                     "__builtin_popcountll(__ballot($0) & ((u64(1) << __lane_id()) - 1))"});
  return filled(vote, {writer.condition(random.below(2))});
}

} // namespace

variable write_exchange(kernel_source& source, const scope& at) {
  random_source& random = source.random;
  expression_writer writer(random, at, spread::varying);
  const std::string name = source.new_name("v");
  if (random.one_in(3)) {
    source.line({"u64 ", name, " = ", any_vote(random, writer), ";"});
    return {name, u64};
  }
  const value_type type = random.one_of({i16, i32, u32, u32, u64, f32, f32, f64});
  const int lanes = random.one_in(2) ? 64 : 1 << random.between(1, 5);
  const std::string width = lanes == 64 && random.one_in(2) ? "" : ", " + source.number(lanes);
  const char* const shuffle = random.one_of({"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"});
  source.line({type.name, " ", name, " = ",
               expression_writer(random, at, random.one_in(8) ? spread::uniform : spread::varying)
                   .value(type, 1),
               ";"});
  if (random.one_in(2)) {
    const std::string distance = random.one_in(3)
                                     ? writer.subscript(64)
                                     : source.number(random.below(random.one_in(2) ? 4 : 64));
    source.line({name, " = ", shuffle, "(", name, ", ", distance, width, ");"});
    return {name, type};
  }
  // A reduction or a scan.
  source.line(
      {filled(random.one_in(2) ? "for (int distance = $0 / 2; distance > 0; distance /= 2) {"
                               : "for (int distance = 1; distance < $0; distance *= 2) {",
              {source.number(lanes)})});
  source.line({"EACH_TRIP;"});
  source.line({"const ", type.name, " other = ", shuffle, "(", name, ", distance", width, ");"});
  source.line({random.one_in(3) ? "if (__lane_id() >= distance) " : "",
               filled(random.one_in(3)              ? "$0 = greatest($0, other);"
                      : type.kind == category::real ? "$0 = saturated($0 + other);"
                                                    : "$0 = u64($0) + other;",
                      {name})});
  source.line({"}"});
  return {name, type};
}

} // namespace random_kernels

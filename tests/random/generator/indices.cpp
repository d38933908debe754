/// \file
/// Index expressions. Tracking their bounds lets them use plain signed arithmetic, which the
/// compiler may assume not to wrap.
#include "expressions.h"
#include "random/text.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace random_kernels {
namespace {

/// No operation overflows on operands up to this size.
constexpr int largest_operand = 1 << 20;

bounded literal(int value) { return {join({value}), value, value}; }
bounded parameter(int value) { return {given(value), value, value}; }

} // namespace

bounded expression_writer::index_leaf() {
  if (random_.one_in(8))
    return parameter(random_.below(128));
  if (random_.one_in(10))
    return {join({"int(", leaf(u8), ")"}), 0, 255};
  for (;;)
    if (const bounded choice = random_.element_of(scope_.indices); may_use(choice.lanes))
      return choice;
}

bounded expression_writer::divisor() {
  const int value = random_.one_of({1, 2, 3, 4, 7, 8, 16, 17, 32, 50, 64, 100});
  return random_.one_in(2) ? literal(value) : parameter(value);
}

bounded expression_writer::index_operation(const bounded& operand, int depth) {
  const std::string& text = operand.text;
  const int low = operand.low, high = operand.high;
  switch (random_.below(20)) {
  case 0:
  case 1: {
    const bounded other = index(depth - 1);
    return {join({"(", text, " + ", other.text, ")"}), low + other.low, high + other.high};
  }
  case 2: {
    const bounded other = random_.one_in(2) ? index(depth - 1) : divisor();
    return {join({"(", other.text, " - ", text, ")"}), other.low - high, other.high - low};
  }
  case 3: {
    const int factor = random_.one_of({-2, -1, 2, 2, 3, 4, 5, 8});
    return {join({"(", text, " * ", factor, ")"}), std::min(low * factor, high * factor),
            std::max(low * factor, high * factor)};
  }
  case 4: {
    const int limit = random_.between(low, high);
    return {join({"least(", text, ", ", limit, ")"}), low, limit};
  }
  case 5: {
    const int limit = random_.between(low, high);
    return {join({"greatest(", text, ", ", limit, ")"}), limit, high};
  }
  case 6: {
    const bounded by = divisor();
    return {join({"(", text, " % ", by.text, ")"}), low < 0 ? 1 - by.high : 0, by.high - 1};
  }
  case 7: {
    const bounded by = divisor();
    return {join({"(", text, " / ", by.text, ")"}), low / by.low, high / by.low};
  }
  case 8: {
    const int bits = random_.between(1, 6);
    return {join({"(", text, " >> ", bits, ")"}), low >> bits, high >> bits};
  }
  case 9: {
    const int mask = (1 << random_.between(1, 8)) - 1;
    if (random_.one_in(2))
      return {join({"(", text, " & ", mask, ")"}), 0, mask};
    return {join({"(", text, " & ~", mask, ")"}), low & ~mask, high & ~mask};
  }
  case 10: {
    // Somewhere among the threads the sum passes 2^31 or 2^32.
    const std::uint32_t edge = random_.one_of({0U, 0x80000000U});
    const std::uint32_t offset = edge - static_cast<std::uint32_t>(random_.between(low, high));
    const std::string sum = join({"(u32(", text, ") + ", offset, "U)"});
    if (random_.one_in(2))
      return {join({"int(", sum, " % 1000U)"}), 0, 999};
    return {join({"int(", random_.one_of({"u64", "u64", "i64"}), "(",
                  random_.one_of({"u32", "i32"}), sum, ") % 1001)"}),
            -1000, 1000};
  }
  case 11: {
    const std::string sum = join({"(", text, " + ", random_.below(256), ")"});
    if (random_.one_in(2))
      return {join({"int(u8", sum, ")"}), 0, 255};
    return {join({"int(i8", sum, ")"}), -128, 127};
  }
  case 12: {
    const bounded distance = divisor();
    const auto span =
        static_cast<int>(std::bit_ceil<unsigned>(std::max({-low, high, distance.high}) + 1));
    return {join({"(", text, " ^ ", distance.text, ")"}), low < 0 ? -span : 0, span - 1};
  }
  case 13: {
    const bounded by = divisor();
    return {join({"(", text, " > ", by.text, " ? ", text, " - ", by.text, " : 0)"}), 0,
            std::max(high, 0)};
  }
  case 14: {
    const int mask = ((1 << random_.between(1, 4)) - 1) << random_.between(3, 6);
    return {join({"(", text, " & ", mask, ")"}), 0, mask};
  }
  case 15: {
    const bounded jump = divisor();
    return {join({"(", text, " - (", condition(1), " ? ", jump.text, " : 0))"}), low - jump.high,
            high};
  }
  case 16: {
    const bounded bits = divisor();
    const auto span =
        static_cast<int>(std::bit_ceil<unsigned>(std::max({-low, high, bits.high}) + 1));
    return {join({"(", text, random_.one_of({" | ", " & ~", " & -", " & "}), bits.text, ")"}),
            low < 0 ? -span : 0, span - 1};
  }
  case 17: {
    const std::string dropped = parameter(random_.below(4)).text;
    const std::string added = parameter(random_.below(4)).text;
    return {join({"int((u32(", text, ") >> ", dropped, " << ", added, " & 1023) | (", text, " & ",
                  divisor().text, "))"}),
            0, 1023};
  }
  case 18: {
    // The lower of two partners, as a sorting network finds it.
    const bounded by = divisor();
    const std::string lower = random_.one_in(2)
                                  ? join({"(2 * ", text, " - (", text, " & (", by.text, " - 1)))"})
                                  : join({"(", text, " / ", by.text, " * 2 * ", by.text, " + ",
                                          text, " % ", by.text, ")"});
    return {lower, low < 0 ? 2 * low - by.high : 0, high < 0 ? 0 : 2 * high};
  }
  default: {
    const bounded other = index(depth - 1);
    return {join({"(", condition(0), " ? ", text, " : ", other.text, ")"}),
            std::min(low, other.low), std::max(high, other.high)};
  }
  }
}

bounded expression_writer::index(int depth) {
  if (depth <= 0)
    return index_leaf();
  const bounded operand = index(depth - 1);
  bounded result = index_operation(operand, depth);
  result.lanes = lanes_;
  return std::max(std::abs(result.low), std::abs(result.high)) > largest_operand ? operand : result;
}

std::string expression_writer::subscript(int length) {
  const bounded raw = index(random_.below(3));
  if (raw.low >= 0 && raw.high < length)
    return raw.text;
  if (raw.high - raw.low < length)
    return join({"(", raw.text, " + ", -raw.low, ")"});
  if (random_.one_in(3))
    return join({"least(greatest(", raw.text, ", 0), ", length - 1, ")"});
  if (raw.low >= 0)
    return join({"(", raw.text, " % ", length, ")"});
  return join({"(u32(", raw.text, ") % ", length, "U)"});
}

} // namespace random_kernels

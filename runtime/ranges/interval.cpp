#include "interval.h"

#include <algorithm>
#include <bit>

namespace hcamp::ranges {
namespace {

/// Holds any sum or product of two 64-bit values.
using exact = __int128;

struct unsigned_interval {
  std::uint64_t low;
  std::uint64_t high;
};

std::uint64_t all_ones(unsigned bits) { return ~std::uint64_t{0} >> (64 - bits); }

std::int64_t wrap(exact value, unsigned bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

interval wrap(exact low, exact high, unsigned bits) {
  const interval wrapped{wrap(low, bits), wrap(high, bits)};
  return wrapped.low - low == wrapped.high - high ? wrapped : interval::any(bits);
}

unsigned_interval as_unsigned(interval values, unsigned bits) {
  if (values.low < 0 && values.high >= 0)
    return {0, all_ones(bits)};
  return {values.low & all_ones(bits), values.high & all_ones(bits)};
}

interval either(interval first, interval second) {
  if (first.is_empty() || second.is_empty())
    return first.is_empty() ? second : first;
  return {std::min(first.low, second.low), std::max(first.high, second.high)};
}

interval between(interval values, exact low, exact high) {
  low = std::max<exact>(low, values.low);
  high = std::min<exact>(high, values.high);
  return low > high ? interval::none()
                    : interval{static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

interval between_unsigned(interval values, exact low, exact high, unsigned bits) {
  const exact count = exact{1} << bits;
  return either(between(values, low, high),
                between(between(values, values.low, -1), low - count, high - count));
}

/// For an operation that is monotonic in each operand while the other stays the same.
template <class Operation>
interval at_corners(interval first, interval second, unsigned bits, Operation operation) {
  const auto [low, high] =
      std::minmax<exact>({operation(first.low, second.low), operation(first.low, second.high),
                          operation(first.high, second.low), operation(first.high, second.high)});
  return wrap(low, high, bits);
}

interval multiply(interval first, interval second, unsigned bits) {
  return at_corners(first, second, bits, [](exact left, exact right) { return left * right; });
}

/// A division by zero gives any value.
interval divide(interval dividend, interval divisor, unsigned bits) {
  if (divisor.low <= 0)
    return interval::any(bits);
  return at_corners(dividend, divisor, bits,
                    [](std::int64_t left, std::int64_t right) { return left / right; });
}

interval divide_unsigned(unsigned_interval dividend, unsigned_interval divisor, unsigned bits) {
  return divisor.low == 0 ? interval::any(bits)
                          : wrap(dividend.low / divisor.high, dividend.high / divisor.low, bits);
}

interval remainder_unsigned(unsigned_interval dividend, unsigned_interval divisor, unsigned bits) {
  if (divisor.low == 0)
    return interval::any(bits);
  if (divisor.low == divisor.high && dividend.low / divisor.low == dividend.high / divisor.low)
    return wrap(dividend.low % divisor.low, dividend.high % divisor.low, bits);
  return wrap(0, std::min(dividend.high, divisor.high - 1), bits);
}

interval remainder(interval dividend, interval divisor, unsigned bits) {
  if (divisor.low <= 0)
    return interval::any(bits);
  if (dividend.low >= 0)
    return remainder_unsigned(as_unsigned(dividend, bits), as_unsigned(divisor, bits), bits);
  return {std::max(dividend.low, 1 - divisor.high),
          std::clamp<std::int64_t>(dividend.high, 0, divisor.high - 1)};
}

interval shift(hcamp_range_operation operation, interval values, interval counts, unsigned bits) {
  if (counts.low < 0 || counts.high >= bits)
    return interval::any(bits);
  if (operation == HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED) {
    const unsigned_interval positive = as_unsigned(values, bits);
    return wrap(positive.low >> counts.high, positive.high >> counts.low, bits);
  }
  return at_corners(values, counts, bits, [&](exact value, std::int64_t count) {
    return operation == HCAMP_RANGE_SHIFT_LEFT ? value << count : value >> count;
  });
}

std::uint64_t ones_up_to_highest(std::uint64_t value) {
  return value == 0 ? 0 : all_ones(std::bit_width(value));
}

/// The bits that are not the same throughout.
std::uint64_t changing_bits(unsigned_interval values) {
  return ones_up_to_highest(values.low ^ values.high);
}

/// The greatest `value & mask`. Where the highest value has a bit that the mask drops, a smaller
/// value without it has all the lower ones.
std::uint64_t greatest_masked(unsigned_interval values, std::uint64_t mask) {
  return (values.high | ones_up_to_highest(values.high & ~mask & changing_bits(values))) & mask;
}

std::uint64_t least_masked(unsigned_interval values, std::uint64_t mask) {
  return values.low & ~ones_up_to_highest(~values.low & ~mask & changing_bits(values)) & mask;
}

unsigned_interval common_bits(unsigned_interval first, unsigned_interval second) {
  const auto always = [](unsigned_interval values) { return values.low & ~changing_bits(values); };
  const auto ever = [](unsigned_interval values) { return values.low | changing_bits(values); };
  return {std::max(least_masked(first, always(second)), least_masked(second, always(first))),
          std::min(greatest_masked(first, ever(second)), greatest_masked(second, ever(first)))};
}

interval bitwise(hcamp_range_operation operation, unsigned_interval first, unsigned_interval second,
                 unsigned bits) {
  const auto inverse = [bits](unsigned_interval values) {
    return unsigned_interval{~values.high & all_ones(bits), ~values.low & all_ones(bits)};
  };
  unsigned_interval result{};
  if (operation == HCAMP_RANGE_AND) {
    result = common_bits(first, second);
  } else if (operation == HCAMP_RANGE_OR) {
    result = inverse(common_bits(inverse(first), inverse(second)));
  } else {
    const std::uint64_t changing = changing_bits(first) | changing_bits(second);
    result = {(first.low ^ second.low) & ~changing, (first.low ^ second.low) | changing};
  }
  return wrap(result.low, result.high, bits);
}

interval without(interval values, interval excluded) {
  if (!excluded.is_point())
    return values;
  return between(values, exact{values.low} + (values.low == excluded.low ? 1 : 0),
                 exact{values.high} - (values.high == excluded.low ? 1 : 0));
}

interval apply_unsigned(hcamp_range_operation operation, unsigned bits, interval values,
                        unsigned_interval second) {
  const unsigned_interval first = as_unsigned(values, bits);
  switch (operation) {
  case HCAMP_RANGE_DIVIDE_UNSIGNED:
    return divide_unsigned(first, second, bits);
  case HCAMP_RANGE_REMAINDER_UNSIGNED:
    return remainder_unsigned(first, second, bits);
  case HCAMP_RANGE_AND:
  case HCAMP_RANGE_OR:
  case HCAMP_RANGE_XOR:
    return bitwise(operation, first, second, bits);
  case HCAMP_RANGE_MIN_UNSIGNED:
    return wrap(std::min(first.low, second.low), std::min(first.high, second.high), bits);
  case HCAMP_RANGE_MAX_UNSIGNED:
    return wrap(std::max(first.low, second.low), std::max(first.high, second.high), bits);
  case HCAMP_RANGE_AS_UNSIGNED:
    return wrap(first.low, first.high, 64);
  case HCAMP_RANGE_BELOW_UNSIGNED:
    return between_unsigned(values, 0, exact{second.high} - 1, bits);
  case HCAMP_RANGE_AT_MOST_UNSIGNED:
    return between_unsigned(values, 0, second.high, bits);
  case HCAMP_RANGE_ABOVE_UNSIGNED:
    return between_unsigned(values, exact{second.low} + 1, all_ones(bits), bits);
  case HCAMP_RANGE_AT_LEAST_UNSIGNED:
    return between_unsigned(values, second.low, all_ones(bits), bits);
  default:
    return interval::any(bits);
  }
}

} // namespace

interval apply(hcamp_range_operation operation, unsigned bits, interval first, interval second) {
  if (operation == HCAMP_RANGE_EITHER)
    return either(first, second);
  if (operation == HCAMP_RANGE_WITHIN)
    return second.contains(first) ? first : interval::any(bits);
  if (first.is_empty() || second.is_empty())
    return interval::none();
  switch (operation) {
  case HCAMP_RANGE_ADD:
    return wrap(exact{first.low} + second.low, exact{first.high} + second.high, bits);
  case HCAMP_RANGE_SUBTRACT:
    return wrap(exact{first.low} - second.high, exact{first.high} - second.low, bits);
  case HCAMP_RANGE_MULTIPLY:
    return multiply(first, second, bits);
  case HCAMP_RANGE_DIVIDE:
    return divide(first, second, bits);
  case HCAMP_RANGE_REMAINDER:
    return remainder(first, second, bits);
  case HCAMP_RANGE_SHIFT_LEFT:
  case HCAMP_RANGE_SHIFT_RIGHT:
  case HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED:
    return shift(operation, first, second, bits);
  case HCAMP_RANGE_MIN:
    return {std::min(first.low, second.low), std::min(first.high, second.high)};
  case HCAMP_RANGE_MAX:
    return {std::max(first.low, second.low), std::max(first.high, second.high)};
  case HCAMP_RANGE_EQUAL:
    return between(first, second.low, second.high);
  case HCAMP_RANGE_UNEQUAL:
    return without(first, second);
  case HCAMP_RANGE_BELOW:
    return between(first, first.low, exact{second.high} - 1);
  case HCAMP_RANGE_AT_MOST:
    return between(first, first.low, second.high);
  case HCAMP_RANGE_ABOVE:
    return between(first, exact{second.low} + 1, first.high);
  case HCAMP_RANGE_AT_LEAST:
    return between(first, second.low, first.high);
  case HCAMP_RANGE_PROVIDED:
    return first;
  default:
    return apply_unsigned(operation, bits, first, as_unsigned(second, bits));
  }
}

} // namespace hcamp::ranges

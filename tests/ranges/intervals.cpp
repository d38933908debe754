/// \file
/// Each operation on intervals holds every result that the same operation on values can give.
#include "random/random_source.h"
#include "support/boost_test.h"

#include <interval.h>

#include <algorithm>
#include <optional>

namespace {

using hcamp::ranges::interval;
using exact = __int128;

/// Nothing if a comparison fails. A result that could be anything is an arbitrary one.
std::optional<exact> result_of(hcamp_range_operation operation, unsigned bits, exact a, exact b) {
  const exact count = exact{1} << bits;
  const exact ua = a & (count - 1);
  const exact ub = b & (count - 1);
  const exact arbitrary = a * 7 + 3;
  const auto only_if = [&](bool passes) { return passes ? std::optional(a) : std::nullopt; };
  switch (operation) {
  case HCAMP_RANGE_ADD:
    return a + b;
  case HCAMP_RANGE_SUBTRACT:
    return a - b;
  case HCAMP_RANGE_MULTIPLY:
    return a * b;
  case HCAMP_RANGE_DIVIDE:
    return b != 0 ? a / b : arbitrary;
  case HCAMP_RANGE_DIVIDE_UNSIGNED:
    return b != 0 ? ua / ub : arbitrary;
  case HCAMP_RANGE_REMAINDER:
    return b != 0 ? a % b : arbitrary;
  case HCAMP_RANGE_REMAINDER_UNSIGNED:
    return b != 0 ? ua % ub : arbitrary;
  case HCAMP_RANGE_SHIFT_LEFT:
    return ub < bits ? a << ub : arbitrary;
  case HCAMP_RANGE_SHIFT_RIGHT:
    return ub < bits ? a >> ub : arbitrary;
  case HCAMP_RANGE_SHIFT_RIGHT_UNSIGNED:
    return ub < bits ? ua >> ub : arbitrary;
  case HCAMP_RANGE_AND:
    return a & b;
  case HCAMP_RANGE_OR:
    return a | b;
  case HCAMP_RANGE_XOR:
    return a ^ b;
  case HCAMP_RANGE_MIN:
    return std::min(a, b);
  case HCAMP_RANGE_MAX:
    return std::max(a, b);
  case HCAMP_RANGE_MIN_UNSIGNED:
    return std::min(ua, ub);
  case HCAMP_RANGE_MAX_UNSIGNED:
    return std::max(ua, ub);
  case HCAMP_RANGE_AS_UNSIGNED:
    return ua;
  case HCAMP_RANGE_EQUAL:
    return only_if(a == b);
  case HCAMP_RANGE_UNEQUAL:
    return only_if(a != b);
  case HCAMP_RANGE_BELOW:
    return only_if(a < b);
  case HCAMP_RANGE_AT_MOST:
    return only_if(a <= b);
  case HCAMP_RANGE_ABOVE:
    return only_if(a > b);
  case HCAMP_RANGE_AT_LEAST:
    return only_if(a >= b);
  case HCAMP_RANGE_BELOW_UNSIGNED:
    return only_if(ua < ub);
  case HCAMP_RANGE_AT_MOST_UNSIGNED:
    return only_if(ua <= ub);
  case HCAMP_RANGE_ABOVE_UNSIGNED:
    return only_if(ua > ub);
  case HCAMP_RANGE_AT_LEAST_UNSIGNED:
    return only_if(ua >= ub);
  default:
    return a;
  }
}

std::int64_t wrapped(exact value, unsigned bits) {
  return static_cast<std::int64_t>(value << (128 - bits) >> (128 - bits));
}

struct sample {
  interval range;
  std::int64_t value;
};

/// Mostly near 0, a power of two or the ends of the type, and often a single value.
sample draw(random_kernels::random_source& random, unsigned bits) {
  std::array<std::int64_t, 3> values{};
  const exact centre = random.one_in(2) ? 0 : exact{1} << random.below(static_cast<int>(bits));
  const int spread = random.one_of({0, 1, 3, 40, 1000});
  const exact offset = random.between(-3, 70);
  for (std::int64_t& value : values)
    value = wrapped(random.one_in(16) ? random.bits()
                                      : centre + offset + random.between(-spread, spread),
                    bits);
  std::ranges::sort(values);
  return {{values[0], values[2]}, random.element_of(values)};
}

} // namespace

BOOST_AUTO_TEST_CASE(intervals_hold_every_result) {
  random_kernels::random_source random(1, 0);
  for (int round = 0; round < 2000000; ++round) {
    const auto operation =
        static_cast<hcamp_range_operation>(random.between(HCAMP_RANGE_ADD, HCAMP_RANGE_WITHIN));
    const bool widens = operation == HCAMP_RANGE_AS_UNSIGNED;
    const unsigned bits = random.one_of({1U, 4U, 8U, 32U, widens ? 16U : 64U});
    const sample first = draw(random, bits);
    const sample second = draw(random, bits);
    const std::optional<exact> result = result_of(operation, bits, first.value, second.value);
    const interval found = hcamp::ranges::apply(operation, bits, first.range, second.range);
    if (result && !found.contains(interval::only(wrapped(*result, widens ? 64 : bits))))
      BOOST_FAIL("operation " << operation << " on " << first.value << " and " << second.value
                              << " of " << bits << " bits, in round " << round);
  }
  BOOST_TEST((hcamp::ranges::apply(HCAMP_RANGE_AND, 32, {3, 999}, interval::only(-16)) ==
              interval{0, 992}));
}

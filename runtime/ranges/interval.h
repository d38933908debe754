/// \file
/// Arithmetic on intervals of integers. The compiler and the runtime share it.
#pragma once

#include <hcamp/range_proof.h>

#include <cstdint>

namespace hcamp::ranges {

/// Both ends belong to it.
struct interval {
  static constexpr interval none() { return {1, 0}; }
  static constexpr interval only(std::int64_t value) { return {value, value}; }
  /// Every signed value of that many bits.
  static constexpr interval any(unsigned bits) {
    const auto most = static_cast<std::int64_t>((std::uint64_t{1} << (bits - 1)) - 1);
    return {-most - 1, most};
  }

  bool is_empty() const { return low > high; }
  bool is_point() const { return low == high; }
  bool contains(interval part) const {
    return part.is_empty() || (low <= part.low && part.high <= high);
  }
  bool operator==(const interval&) const = default;

  std::int64_t low;
  std::int64_t high;
};

/// Holds the result for every pair of values. For the operations from HCAMP_RANGE_ADD on.
interval apply(hcamp_range_operation operation, unsigned bits, interval first, interval second);

} // namespace hcamp::ranges

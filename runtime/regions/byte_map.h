/// \file
/// A set of one buffer's bytes, in which the time for a region depends on that region alone.
#pragma once

#include "regions/region.h"

#include <cstdint>
#include <vector>

namespace hcamp::detail {

/// Keeps a list of runs or, while that would be larger, a bit for each byte. Columns of a matrix
/// can make each element a run of its own.
class byte_map {
public:
  explicit byte_map(std::size_t buffer_bytes) : size_(buffer_bytes) {}

  bool contains(const region& part) const;
  bool touches(const region& part) const;
  /// The given bytes that are in this set, and those that are not.
  byte_set inside(const byte_set& bytes) const;
  byte_set outside(const byte_set& bytes) const;
  byte_set runs() const { return inside(byte_set(byte_range(0, size_))); }

  void add(const region& part);
  void add(const byte_set& bytes);
  void remove(const region& part);

private:
  bool has_bits() const { return !bits_.empty(); }
  /// The first byte of the range that is in the set, or that is not. Its end if there is none.
  std::size_t find(byte_range range, bool is_member) const;
  bool all_are(const region& part, bool is_member) const;
  byte_set select(const byte_set& bytes, bool is_member) const;
  void assign(byte_range range, bool is_member);
  void assign_bits(byte_range range, bool is_member);

  std::size_t size_;
  byte_set runs_;
  std::vector<std::uint64_t> bits_;
  std::size_t bits_set_ = 0;
};

} // namespace hcamp::detail

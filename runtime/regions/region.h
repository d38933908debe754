/// \file
/// The bytes of a buffer that one view covers.
#pragma once

#include "backends/backend.h"

#include <hcamp/runtime.h>

#include <boost/container/small_vector.hpp>
#include <boost/icl/interval_set.hpp>
#include <boost/icl/right_open_interval.hpp>

namespace hcamp::detail {

using byte_range = boost::icl::right_open_interval<std::size_t>;
using byte_set = boost::icl::interval_set<std::size_t, std::less, byte_range>;
using transfer_list = boost::container::small_vector<backend::transfer, 1>;

/// Runs of adjacent bytes, evenly spaced in each of any number of dimensions.
class region {
public:
  struct dimension {
    std::size_t count;
    std::size_t pitch;
  };

  explicit region(byte_range bytes)
      : offset_(bytes.lower()), run_bytes_(boost::icl::length(bytes)) {}
  explicit region(const hcamp_region& elements);

  bool empty() const { return run_bytes_ == 0; }
  std::size_t run_bytes() const { return run_bytes_; }
  std::size_t total_bytes() const { return run_count() * run_bytes_; }
  std::size_t run_count() const;
  byte_range run(std::size_t number) const;
  /// From the first byte to the last, gaps included.
  byte_range hull() const;
  /// The position in the buffer of the region's nth byte.
  std::size_t locate(std::size_t nth) const;
  /// Cut into pieces of this size, which divides a run's, it has such groups of even spacing.
  dimension spacing_of(std::size_t piece_bytes) const;

  region shifted(std::size_t bytes) const;
  bool overlaps(const region& other) const;
  void add_to(byte_set& bytes) const;

private:
  std::size_t offset_;
  std::size_t run_bytes_;
  boost::container::small_vector<dimension, 2> outer_; ///< Fastest first.
};

/// As `few & many`, whose time grows with all the runs that `many` has between the ends of `few`.
byte_set common_bytes(const byte_set& few, const byte_set& many);

/// Adds rows to the list, as further ones of the last transfer if they fit that.
void append_rows(transfer_list& list, const backend::transfer& added);

} // namespace hcamp::detail

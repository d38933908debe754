#pragma once

#include "harness/catalogue.h"

#include <vector>

namespace benchmark {

/// Prints one accelerator's results, each row as soon as it is known.
class table {
public:
  /// Prints the heading.
  explicit table(const target& where);

  void print_row(const catalogue_entry& entry, const comparison& result);

  /// Covers the kernels that were right on both sides; prints nothing if there are none.
  void print_geometric_mean() const;

private:
  std::string cell_for(const outcome& side) const;

  bool is_timed;
  std::string peer_name;
  std::vector<double> kernel_speed_ups;
};

} // namespace benchmark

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

  /// One for each set of kernels, over those that were right on every side.
  void print_geometric_means() const;

private:
  std::string cell_for(const outcome& side) const;

  bool is_timed;
  std::vector<peer_kind> peers;
  std::map<category, std::map<peer_kind, std::vector<double>>> speed_ups;
};

} // namespace benchmark

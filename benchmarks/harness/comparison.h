#pragma once

#include "harness/catalogue.h"

#include <optional>

namespace benchmark {

/// What one side made of a workload.
struct outcome {
  double seconds = 0;
  std::optional<std::string> failure;
};

/// One row of a table.
struct comparison {
  std::string name;
  category kind;
  scale size;
  std::size_t data_bytes = 0;
  double moved_bytes = 0; ///< At least.
  double arithmetic = 0;
  std::map<side, outcome> sides{}; ///< hcamp, and the peers that have a twin of the workload.

  bool is_correct() const;

  /// The peer's time over hcamp's, if both were right.
  std::optional<double> speed_up_over(side peer) const;
};

/// Runs a workload with hcamp and then with each peer, on the same inputs, and checks all.
comparison compare(const std::string& name, scale size, const target& where);

} // namespace benchmark

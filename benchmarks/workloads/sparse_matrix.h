/// \file
/// y = A * x, for a square matrix in compressed rows of uneven length: the data of two workloads.

#pragma once

#include "workloads/workload.h"

namespace benchmark {

struct sparse_matrix : basic_workload {
  /// A row has `fewest` to `most` entries, within a band around the diagonal.
  sparse_matrix(scale size, const int (&row_counts)[4], int fewest, int most)
      : basic_workload(size), rows(row_counts[static_cast<int>(size)]) {
    constexpr int band = 2000;
    for (int row = 0; row < rows; ++row) {
      const int count = fewest + random.below(most - fewest + 1), first = std::max(0, row - band);
      const int step = (std::min(rows, row + band) - first) / count;
      for (int entry = 0; entry < count; ++entry)
        columns.push_back(first + entry * step + random.below(step));
      row_starts.push_back(static_cast<int>(columns.size()));
    }
    entries = reals(row_starts.back(), 0, 1);
  }

  int rows;
  std::vector<int> row_starts = {0}, columns;
  std::vector<float> entries, x = reals(rows, 0, 1);
  std::vector<float>& y = output<float>(rows);

  void verify() const override {
    for (const int row : sample(rows)) {
      double sum = 0;
      for (int entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
        sum += double{entries[entry]} * x[columns[entry]];
      expect_near("y", row, y[row], sum, 16 * float_epsilon * sum);
    }
  }
};

} // namespace benchmark

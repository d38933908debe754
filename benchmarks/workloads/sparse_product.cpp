#include "workloads/sparse_product.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

sparse_product::sparse_product(scale sizes)
    : rows(size_for(sizes, 5003, 1 << 18, 1 << 22)), row_starts{0}, y(rows) {
  // As from a mesh: a row has 4 to 28 entries, within a band around the diagonal.
  constexpr int band = 2000;
  input_generator random;
  for (int row = 0; row < rows; ++row) {
    for (int left = random.integer(4, 28); left > 0; --left)
      columns.push_back(random.integer(std::max(0, row - band), std::min(rows - 1, row + band)));
    std::sort(columns.begin() + row_starts.back(), columns.end());
    row_starts.push_back(static_cast<int>(columns.size()));
  }
  entries = random.reals(columns.size(), 0, 1);
  x = random.reals(rows, 0, 1);
}

std::string sparse_product::size_text() const { return count_text(rows) + " rows"; }

void sparse_product::poison_outputs() { std::ranges::fill(y, float_poison); }

void sparse_product::verify() const {
  for (int row = 0; row < rows; ++row) {
    double sum = 0;
    for (int entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
      sum += double{entries[entry]} * x[columns[entry]];
    expect_near("y", row, y[row], sum, 16 * float_epsilon * sum);
  }
}

} // namespace benchmark

#include "workloads/transpose.h"

#include <algorithm>

namespace benchmark {
namespace {

// Larger than a GPU's tile: each row of a block should span several cache lines.
constexpr int block_size = 64;

void transpose_blocks(const float* input, float* output, int rows, int columns) {
#pragma omp parallel for
  for (int top = 0; top < rows; top += block_size) {
    for (int left = 0; left < columns; left += block_size) {
      const int height = std::min(block_size, rows - top);
      const int width = std::min(block_size, columns - left);

      // The matrix's rows compete for one cache set; the rows of this padded copy do not.
      float block[block_size][block_size + 1];
      for (int row = 0; row < height; ++row)
        for (int column = 0; column < width; ++column)
          block[row][column] = input[(top + row) * columns + left + column];
      for (int column = 0; column < width; ++column)
        for (int row = 0; row < height; ++row)
          output[(left + column) * rows + top + row] = block[row][column];
    }
  }
}

} // namespace

void run_openmp(transpose& workload, stopwatch& watch) {
  watch.measure([&] {
    transpose_blocks(workload.input.data(), workload.output.data(), workload.rows,
                     workload.columns);
  });
}

} // namespace benchmark

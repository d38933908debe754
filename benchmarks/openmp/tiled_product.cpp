#include "workloads/matrix_product.h"

namespace benchmark {
namespace {

// A block of sums small enough to stay in vector registers.
constexpr int block_rows = 4;
constexpr int block_columns = tiled_product::tile_size;

void multiply(const float* a, const float* b, float* c, int order) {
#pragma omp parallel for
  for (int top = 0; top < order; top += block_rows) {
    for (int left = 0; left < order; left += block_columns) {
      float sums[block_rows][block_columns] = {};
      for (int k = 0; k < order; ++k)
        for (int row = 0; row < block_rows; ++row)
          for (int column = 0; column < block_columns; ++column)
            sums[row][column] += a[(top + row) * order + k] * b[k * order + left + column];

      for (int row = 0; row < block_rows; ++row)
        for (int column = 0; column < block_columns; ++column)
          c[(top + row) * order + left + column] = sums[row][column];
    }
  }
}

} // namespace

void run_openmp(tiled_product& workload, stopwatch& watch) {
  watch.measure(
      [&] { multiply(workload.a.data(), workload.b.data(), workload.c.data(), workload.order); });
}

} // namespace benchmark

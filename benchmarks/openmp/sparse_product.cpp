#include "workloads/sparse_product.h"

namespace benchmark {
namespace {

void multiply_rows(const int* row_starts, const int* columns, const float* entries, const float* x,
                   float* y, int rows) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
    for (int entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
      sum += entries[entry] * x[columns[entry]];
    y[row] = sum;
  }
}

} // namespace

void run_openmp(sparse_product& workload, stopwatch& watch) {
  watch.measure([&] {
    multiply_rows(workload.row_starts.data(), workload.columns.data(), workload.entries.data(),
                  workload.x.data(), workload.y.data(), workload.rows);
  });
}

} // namespace benchmark

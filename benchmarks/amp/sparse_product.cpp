#include "workloads/sparse_product.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void multiply_rows(accelerator_view& view, const array_view<const int>& row_starts,
                   const array_view<const int>& columns, const array_view<const float>& entries,
                   const array_view<const float>& x, const array_view<float>& y) {
  parallel_for_each(view, y.extent, [=](index<1> row) restrict(amp) {
    float sum = 0;
    for (int entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
      sum += entries[entry] * x[columns[entry]];
    y[row] = sum;
  });
}

} // namespace

void run_amp(sparse_product& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const int> row_starts(workload.rows + 1, workload.row_starts);
  const array_view<const int> columns(workload.row_starts.back(), workload.columns);
  const array_view<const float> entries(workload.row_starts.back(), workload.entries);
  const array_view<const float> x(workload.rows, workload.x);
  const array_view<float> y(workload.rows, workload.y);

  watch.measure([&] {
    multiply_rows(view, row_starts, columns, entries, x, y);
    view.wait();
  });
  y.synchronize();
}

} // namespace benchmark

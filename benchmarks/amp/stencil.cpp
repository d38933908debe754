#include "workloads/stencil.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void average_neighbours(accelerator_view& view, const array_view<const float, 2>& input,
                        const array_view<float, 2>& output) {
  const int rows = input.extent[0];
  const int columns = input.extent[1];
  parallel_for_each(view, output.extent, [=](index<2> cell) restrict(amp) {
    const int row = cell[0];
    const int column = cell[1];
    if (row > 0 && row < rows - 1 && column > 0 && column < columns - 1)
      output[cell] = 0.2f * (input(row - 1, column) + input(row, column - 1) + input[cell] +
                             input(row, column + 1) + input(row + 1, column));
    else
      output[cell] = input[cell];
  });
}

} // namespace

void run_amp(stencil& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float, 2> input(workload.rows, workload.columns, workload.input);
  const array_view<float, 2> output(workload.rows, workload.columns, workload.output);

  watch.measure([&] {
    average_neighbours(view, input, output);
    view.wait();
  });
  output.synchronize();
}

} // namespace benchmark

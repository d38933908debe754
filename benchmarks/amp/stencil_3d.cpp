#include "workloads/stencil_3d.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void diffuse(accelerator_view& view, const array_view<const double, 3>& input,
             const array_view<double, 3>& output) {
  const int last = input.extent[0] - 1;
  parallel_for_each(view, output.extent, [=](index<3> cell) restrict(amp) {
    const int z = cell[0];
    const int y = cell[1];
    const int x = cell[2];
    if (x == 0 || y == 0 || z == 0 || x == last || y == last || z == last) {
      output[cell] = input[cell];
      return;
    }
    output[cell] =
        0.4 * input[cell] + 0.1 * (input(z, y, x - 1) + input(z, y, x + 1) + input(z, y - 1, x) +
                                   input(z, y + 1, x) + input(z - 1, y, x) + input(z + 1, y, x));
  });
}

} // namespace

void run_amp(stencil_3d& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const extent<3> cube(workload.side, workload.side, workload.side);
  const array_view<const double, 3> input(cube, workload.input);
  const array_view<double, 3> output(cube, workload.output);

  watch.measure([&] {
    diffuse(view, input, output);
    view.wait();
  });
  output.synchronize();
}

} // namespace benchmark

#include "workloads/mandelbrot.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void count_iterations(accelerator_view& view, const array_view<int, 2>& iterations,
                      float pixel_size) {
  parallel_for_each(view, iterations.extent, [=](index<2> pixel) restrict(amp) {
    const float cx = mandelbrot::left + pixel[1] * pixel_size;
    const float cy = mandelbrot::top + pixel[0] * pixel_size;
    float x = 0;
    float y = 0;
    int count = 0;
    while (count < mandelbrot::max_iterations && x * x + y * y <= 4.0f) {
      const float next_x = x * x - y * y + cx;
      y = 2.0f * x * y + cy;
      x = next_x;
      ++count;
    }
    iterations[pixel] = count;
  });
}

} // namespace

void run_amp(mandelbrot& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<int, 2> iterations(workload.side, workload.side, workload.iterations);

  watch.measure([&] {
    count_iterations(view, iterations, workload.pixel_size);
    view.wait();
  });
  iterations.synchronize();
}

} // namespace benchmark

#include "workloads/convolution.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

template <int Dimension>
void filter_along(accelerator_view& view, const array_view<const float>& weights,
                  const array_view<const float, 2>& input, const array_view<float, 2>& output) {
  const int radius = weights.extent[0] / 2;
  const int last = input.extent[Dimension] - 1;
  parallel_for_each(view, output.extent, [=](index<2> pixel) restrict(amp) {
    float sum = 0;
    for (int offset = -radius; offset <= radius; ++offset) {
      index<2> source = pixel;
      source[Dimension] = direct3d::clamp(pixel[Dimension] + offset, 0, last);
      sum += weights[radius + offset] * input[source];
    }
    output[pixel] = sum;
  });
}

} // namespace

void run_amp(convolution& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float> weights(2 * workload.radius + 1, workload.weights);
  const array_view<const float, 2> input(workload.rows, workload.columns, workload.input);
  const array_view<float, 2> between(workload.rows, workload.columns);
  const array_view<float, 2> output(workload.rows, workload.columns, workload.output);

  watch.measure([&] {
    filter_along<1>(view, weights, input, between);
    filter_along<0>(view, weights, between, output);
    view.wait();
  });
  output.synchronize();
}

} // namespace benchmark

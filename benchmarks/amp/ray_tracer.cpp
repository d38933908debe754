#include "workloads/ray_tracer.h"

#include "amp/default_view.h"
#include "workloads/ray_tracing.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void render(accelerator_view& view, const array_view<const sphere>& spheres,
            const array_view<pixel_colour, 2>& image) {
  parallel_for_each(view, image.extent, [=](index<2> pixel) restrict(amp) {
    image[pixel] =
        trace_pixel<float>(spheres, spheres.extent[0], pixel[0], pixel[1], image.extent[0]);
  });
}

} // namespace

void run_amp(ray_tracer& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const sphere> spheres(static_cast<int>(workload.spheres.size()),
                                         workload.spheres);
  const array_view<pixel_colour, 2> image(workload.side, workload.side, workload.image);

  watch.measure([&] {
    render(view, spheres, image);
    view.wait();
  });
  image.synchronize();
}

} // namespace benchmark

#include "workloads/n_body.h"

#include "amp/default_view.h"

#include <amp.h>
#include <amp_math.h>

using namespace concurrency;

namespace benchmark {
namespace {

constexpr int tile_size = n_body::tile_size;

void attract(accelerator_view& view, const array_view<const body>& bodies,
             const array_view<acceleration>& accelerations) {
  const int count = bodies.extent[0];
  const auto domain = bodies.extent.tile<tile_size>();
  parallel_for_each(view, domain, [=](tiled_index<tile_size> thread) restrict(amp) {
    tile_static body others[tile_size];
    const body self = bodies[thread.global];

    acceleration total = {0, 0, 0};
    for (int start = 0; start < count; start += tile_size) {
      others[thread.local[0]] = bodies[start + thread.local[0]];
      thread.barrier.wait();
      for (int k = 0; k < tile_size; ++k) {
        const float dx = others[k].x - self.x;
        const float dy = others[k].y - self.y;
        const float dz = others[k].z - self.z;
        const float inverse = fast_math::rsqrt(dx * dx + dy * dy + dz * dz + n_body::softening);
        const float strength = others[k].mass * inverse * inverse * inverse;
        total.x += strength * dx;
        total.y += strength * dy;
        total.z += strength * dz;
      }
      thread.barrier.wait();
    }
    accelerations[thread.global] = total;
  });
}

} // namespace

void run_amp(n_body& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const body> bodies(workload.count, workload.bodies);
  const array_view<acceleration> accelerations(workload.count, workload.accelerations);

  watch.measure([&] {
    attract(view, bodies, accelerations);
    view.wait();
  });
  accelerations.synchronize();
}

} // namespace benchmark

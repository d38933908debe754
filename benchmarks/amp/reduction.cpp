#include "workloads/reduction.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

constexpr int tile_size = reduction::tile_size;

void sum_tiles(accelerator_view& view, const array_view<const float>& values,
               const array_view<float>& sums) {
  const int count = values.extent[0];
  const auto domain = values.extent.tile<tile_size>().pad();
  parallel_for_each(view, domain, [=](tiled_index<tile_size> thread) restrict(amp) {
    tile_static float partial[tile_size];
    const int local = thread.local[0];

    partial[local] = thread.global[0] < count ? values[thread.global] : 0.0f;
    thread.barrier.wait();
    for (int stride = tile_size / 2; stride > 0; stride /= 2) {
      if (local < stride)
        partial[local] += partial[local + stride];
      thread.barrier.wait();
    }
    if (local == 0)
      sums[thread.tile] = partial[0];
  });
}

} // namespace

void run_amp(reduction& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float> values(workload.count, workload.values);
  std::vector<array_view<float>> levels;
  for (int count = reduction::tiles_for(workload.count); count > 1;
       count = reduction::tiles_for(count))
    levels.emplace_back(count);
  levels.emplace_back(1, &workload.sum);

  watch.measure([&] {
    sum_tiles(view, values, levels.front());
    for (std::size_t level = 1; level < levels.size(); ++level)
      sum_tiles(view, levels[level - 1], levels[level]);
    view.wait();
  });
  levels.back().synchronize();
}

} // namespace benchmark

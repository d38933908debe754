#include "workloads/scan.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void scan_tiles(accelerator_view& view, const array_view<const int>& values,
                const array_view<int>& sums, const array_view<int>& totals) {
  constexpr int size = scan::tile_size;
  const int count = values.extent[0];
  const auto domain = values.extent.tile<size>().pad();
  parallel_for_each(view, domain, [=](tiled_index<size> thread) restrict(amp) {
    tile_static int partial[size];
    const int local = thread.local[0];

    int sum = thread.global[0] < count ? values[thread.global] : 0;
    for (int distance = 1; distance < size; distance *= 2) {
      partial[local] = sum;
      thread.barrier.wait();
      if (local >= distance)
        sum += partial[local - distance];
      thread.barrier.wait();
    }
    if (thread.global[0] < count)
      sums[thread.global] = sum;
    if (local == size - 1)
      totals[thread.tile] = sum;
  });
}

void add_earlier_tiles(accelerator_view& view, const array_view<const int>& totals,
                       const array_view<int>& sums) {
  parallel_for_each(view, sums.extent, [=](index<1> i) restrict(amp) {
    const int tile = i[0] / scan::tile_size;
    if (tile > 0)
      sums[i] += totals[tile - 1];
  });
}

} // namespace

void run_amp(scan& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const int> values(workload.count, workload.values);
  std::vector<array_view<int>> levels = {array_view<int>(workload.count, workload.sums)};
  while (levels.back().extent[0] > 1)
    levels.emplace_back(scan::tiles_for(levels.back().extent[0]));

  watch.measure([&] {
    scan_tiles(view, values, levels[0], levels[1]);
    for (std::size_t level = 2; level < levels.size(); ++level)
      scan_tiles(view, levels[level - 1], levels[level - 1], levels[level]);
    for (std::size_t level = levels.size() - 2; level > 0; --level)
      add_earlier_tiles(view, levels[level], levels[level - 1]);
    view.wait();
  });
  levels.front().synchronize();
}

} // namespace benchmark

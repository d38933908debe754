#include "workloads/bitonic_sort.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

/// Takes every step within a tile of the merges into runs of `shortest` to `longest` keys.
void merge_in_tiles(accelerator_view& view, const array_view<const int>& from,
                    const array_view<int>& to, int shortest, int longest) {
  constexpr int size = bitonic_sort::tile_size;
  parallel_for_each(view, to.extent.tile<size>(), [=](tiled_index<size> thread) restrict(amp) {
    tile_static int keys[size];
    const int local = thread.local[0];

    keys[local] = from[thread.global];
    thread.barrier.wait();
    for (int run = shortest; run <= longest; run *= 2) {
      const bool ascends = (thread.global[0] & run) == 0;
      for (int distance = (run < size ? run : size) / 2; distance > 0; distance /= 2) {
        const int partner = local ^ distance;
        if (partner > local) {
          const int low = keys[local];
          const int high = keys[partner];
          if ((low > high) == ascends) {
            keys[local] = high;
            keys[partner] = low;
          }
        }
        thread.barrier.wait();
      }
    }
    to[thread.global] = keys[local];
  });
}

void order_pairs(accelerator_view& view, const array_view<int>& keys, int run, int distance) {
  parallel_for_each(view, extent<1>(keys.extent[0] / 2), [=](index<1> pair) restrict(amp) {
    const int first = 2 * pair[0] - (pair[0] & (distance - 1));
    const int low = keys[first];
    const int high = keys[first + distance];
    if ((low > high) == ((first & run) == 0)) {
      keys[first] = high;
      keys[first + distance] = low;
    }
  });
}

} // namespace

void run_amp(bitonic_sort& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const int> keys(workload.count, workload.keys);
  const array_view<int> sorted(workload.count, workload.sorted);

  watch.measure([&] {
    merge_in_tiles(view, keys, sorted, 2, bitonic_sort::tile_size);
    for (int run = 2 * bitonic_sort::tile_size; run <= workload.count; run *= 2) {
      for (int distance = run / 2; distance >= bitonic_sort::tile_size; distance /= 2)
        order_pairs(view, sorted, run, distance);
      merge_in_tiles(view, sorted, sorted, run, run);
    }
    view.wait();
  });
  sorted.synchronize();
}

} // namespace benchmark

#include "workloads/matrix_product.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

constexpr int tile_size = tiled_product::tile_size;

void multiply(accelerator_view& view, const array_view<const float, 2>& a,
              const array_view<const float, 2>& b, const array_view<float, 2>& c) {
  const int order = a.extent[1];
  const auto domain = c.extent.tile<tile_size, tile_size>();
  parallel_for_each(view, domain, [=](tiled_index<tile_size, tile_size> thread) restrict(amp) {
    tile_static float a_block[tile_size][tile_size];
    tile_static float b_block[tile_size][tile_size];
    const int row = thread.local[0];
    const int column = thread.local[1];

    float sum = 0;
    for (int start = 0; start < order; start += tile_size) {
      a_block[row][column] = a(thread.global[0], start + column);
      b_block[row][column] = b(start + row, thread.global[1]);
      thread.barrier.wait();
      for (int k = 0; k < tile_size; ++k)
        sum += a_block[row][k] * b_block[k][column];
      thread.barrier.wait();
    }
    c[thread.global] = sum;
  });
}

} // namespace

void run_amp(tiled_product& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float, 2> a(workload.order, workload.order, workload.a);
  const array_view<const float, 2> b(workload.order, workload.order, workload.b);
  const array_view<float, 2> c(workload.order, workload.order, workload.c);

  watch.measure([&] {
    multiply(view, a, b, c);
    view.wait();
  });
  c.synchronize();
}

} // namespace benchmark

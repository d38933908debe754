#include "workloads/transpose.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

constexpr int tile_size = transpose::tile_size;

void transpose_tiles(accelerator_view& view, const array_view<const float, 2>& input,
                     const array_view<float, 2>& output) {
  const auto domain = input.extent.tile<tile_size, tile_size>();
  parallel_for_each(view, domain, [=](tiled_index<tile_size, tile_size> thread) restrict(amp) {
    // The spare column spreads each column over a GPU's memory banks.
    tile_static float block[tile_size][tile_size + 1];
    const int row = thread.local[0];
    const int column = thread.local[1];

    block[row][column] = input[thread.global];
    thread.barrier.wait();
    output(thread.tile_origin[1] + row, thread.tile_origin[0] + column) = block[column][row];
  });
}

} // namespace

void run_amp(transpose& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float, 2> input(workload.rows, workload.columns, workload.input);
  const array_view<float, 2> output(workload.columns, workload.rows, workload.output);

  watch.measure([&] {
    transpose_tiles(view, input, output);
    view.wait();
  });
  output.synchronize();
}

} // namespace benchmark

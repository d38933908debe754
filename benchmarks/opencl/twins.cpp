/// \file
/// Launches the kernels of kernels.cl as the workloads launch theirs.

#include "calls/runtime/launch_and_wait.h"
#include "opencl/device.h"
#include "workloads/amp/bitonic_sort.h"
#include "workloads/amp/black_scholes.h"
#include "workloads/amp/convolution.h"
#include "workloads/amp/histogram.h"
#include "workloads/amp/mandelbrot.h"
#include "workloads/amp/n_body.h"
#include "workloads/amp/naive_product.h"
#include "workloads/amp/ray_tracer.h"
#include "workloads/amp/reduction.h"
#include "workloads/amp/scan.h"
#include "workloads/amp/sparse_product.h"
#include "workloads/amp/stencil.h"
#include "workloads/amp/stencil_3d.h"
#include "workloads/amp/tiled_product.h"
#include "workloads/amp/transpose.h"
#include "workloads/amp/triad.h"

namespace benchmark {
namespace {

using cl::Buffer;
using cl::NDRange;
const NDRange untiled;

void multiply(const char* kernel, const NDRange& tile, matrix_product::workload& w,
              opencl_device& on) {
  const Buffer a = on.copy_of(w.a), b = on.copy_of(w.b);
  const Buffer c = on.copy_of(w.c);
  on.measure(c, w.c, [&] { on.launch(kernel, NDRange(w.order, w.order), tile, a, b, c, w.order); });
}

void run(triad::workload& w, opencl_device& on) {
  const Buffer a = on.copy_of(w.a), b = on.copy_of(w.b);
  const Buffer c = on.copy_of(w.c);
  on.measure(a, w.a, [&] { on.launch("triad", w.count, untiled, a, b, c, w.factor); });
}

void run(stencil::workload& w, opencl_device& on) {
  const Buffer input = on.copy_of(w.input), output = on.copy_of(w.result);
  on.measure(output, w.result, [&] {
    on.launch("stencil", NDRange(w.columns, w.rows), untiled, input, output, w.rows, w.columns);
  });
}

void run(naive_product::workload& w, opencl_device& on) {
  multiply("naive_product", untiled, w, on);
}

void run(tiled_product::workload& w, opencl_device& on) {
  multiply("tiled_product", {tiled_product::tile_size, tiled_product::tile_size}, w, on);
}

void run(n_body::workload& w, opencl_device& on) {
  const Buffer bodies = on.copy_of(w.bodies);
  const Buffer accelerations = on.copy_of(w.accelerations);
  on.measure(accelerations, w.accelerations, [&] {
    on.launch("n_body", w.pulled, n_body::tile_size, bodies, accelerations, w.count,
              n_body::softening);
  });
}

void run(reduction::workload& w, opencl_device& on) {
  std::vector<int> counts = {w.count};
  std::vector<Buffer> levels = {on.copy_of(w.values)};
  while (counts.back() > 1)
    levels.push_back(
        on.space_for(counts.emplace_back(pieces_of(counts.back(), reduction::tile_size))));
  on.measure(levels.back(), w.sum, [&] {
    for (std::size_t level = 1; level < levels.size(); ++level)
      on.launch("sum_tiles", counts[level] * reduction::tile_size, reduction::tile_size,
                levels[level - 1], levels[level], counts[level - 1]);
  });
}

void run(histogram::workload& w, opencl_device& on) {
  const Buffer words = on.copy_of(w.input), bins = on.copy_of(w.bins);
  on.measure(bins, w.bins, [&] {
    on.launch("clear", histogram::bin_count, untiled, bins);
    on.launch("count_bytes", pieces_of(w.count, histogram::words_per_tile) * histogram::tile_size,
              histogram::tile_size, words, bins, w.count);
  });
}

void run(mandelbrot::workload& w, opencl_device& on) {
  const Buffer iterations = on.copy_of(w.iterations);
  on.measure(iterations, w.iterations, [&] {
    on.launch("mandelbrot", NDRange(w.side, w.side), untiled, iterations, mandelbrot::left,
              mandelbrot::top, w.pixel_size, mandelbrot::max_iterations);
  });
}

void run(black_scholes::workload& w, opencl_device& on) {
  const Buffer spots = on.copy_of(w.spots), strikes = on.copy_of(w.strikes);
  const Buffer years = on.copy_of(w.years), calls = on.copy_of(w.calls);
  const Buffer puts = on.copy_of(w.puts);
  on.measure(calls, w.calls, [&] {
    on.launch("black_scholes", w.count, untiled, spots, strikes, years, calls, puts,
              black_scholes::rate, black_scholes::volatility);
  });
  on.read(puts, w.puts);
}

void run(transpose::workload& w, opencl_device& on) {
  const Buffer input = on.copy_of(w.input), output = on.copy_of(w.result);
  on.measure(output, w.result, [&] {
    on.launch("transpose", NDRange(w.columns, w.rows), {transpose::tile_size, transpose::tile_size},
              input, output);
  });
}

void run(scan::workload& w, opencl_device& on) {
  const Buffer values = on.copy_of(w.values);
  std::vector<int> counts = {w.count};
  std::vector<Buffer> levels = {on.copy_of(w.sums)};
  while (counts.back() > 1)
    levels.push_back(on.space_for(counts.emplace_back(pieces_of(counts.back(), scan::tile_size))));
  on.measure(levels.front(), w.sums, [&] {
    for (std::size_t level = 1; level < levels.size(); ++level)
      on.launch("scan_tiles", counts[level] * scan::tile_size, scan::tile_size,
                level == 1 ? values : levels[level - 1], levels[level - 1], levels[level],
                counts[level - 1]);
    for (std::size_t level = levels.size() - 2; level > 0; --level)
      on.launch("add_earlier_tiles", counts[level] * scan::tile_size, scan::tile_size,
                levels[level], levels[level - 1], counts[level - 1]);
  });
}

void run(bitonic_sort::workload& w, opencl_device& on) {
  constexpr int size = bitonic_sort::tile_size;
  const Buffer keys = on.copy_of(w.keys), sorted = on.copy_of(w.sorted);
  on.measure(sorted, w.sorted, [&] {
    on.launch("merge_in_tiles", w.count, size, keys, sorted, 2, size);
    for (int run = 2 * size; run <= w.count; run *= 2) {
      for (int distance = run / 2; distance >= size; distance /= 2)
        on.launch("order_pairs", w.count / 2, untiled, sorted, run, distance);
      on.launch("merge_in_tiles", w.count, size, sorted, sorted, run, run);
    }
  });
}

void run(convolution::workload& w, opencl_device& on) {
  const Buffer weights = on.copy_of(w.weights), input = on.copy_of(w.input);
  const Buffer between = on.space_for(w.input.size());
  const Buffer output = on.copy_of(w.result);
  const NDRange pixels(w.columns, w.rows);
  on.measure(output, w.result, [&] {
    on.launch("filter_rows", pixels, untiled, weights, input, between, w.radius);
    on.launch("filter_columns", pixels, untiled, weights, between, output, w.radius);
  });
}

void run(sparse_product::workload& w, opencl_device& on) {
  const Buffer starts = on.copy_of(w.row_starts);
  const Buffer columns = on.copy_of(w.columns);
  const Buffer entries = on.copy_of(w.entries);
  const Buffer x = on.copy_of(w.x), y = on.copy_of(w.y);
  on.measure(y, w.y,
             [&] { on.launch("sparse_product", w.rows, untiled, starts, columns, entries, x, y); });
}

void run(ray_tracer::workload& w, opencl_device& on) {
  const Buffer spheres = on.copy_of(w.spheres), image = on.copy_of(w.image);
  on.measure(image, w.image, [&] {
    // With any larger tile, PoCL 7.1 gives wrong pixels or crashes.
    on.launch("ray_tracer", NDRange(w.side, w.side), on.is_pocl() ? NDRange(1, 1) : untiled,
              spheres, image, static_cast<int>(w.spheres.size()));
  });
}

void run(stencil_3d::workload& w, opencl_device& on) {
  const Buffer input = on.copy_of(w.input), output = on.copy_of(w.result);
  on.measure(output, w.result, [&] {
    on.launch("stencil_3d", NDRange(w.side, w.side, w.side), untiled, input, output, w.side);
  });
}

void run(launch_and_wait::workload& w, opencl_device& on) {
  const Buffer counters = on.copy_of(w.counters);
  on.measure(counters, w.counters, [&] {
    for (int launch = 0; launch < w.launches; ++launch) {
      on.launch("count_launch", launch_series::threads, untiled, counters, launch);
      on.wait();
    }
  });
}

template <class Workload> void enlist_twin(const char* name) {
  for (const side runtime : {side::pocl, side::intel})
    add_runner<Workload>(name, runtime, [runtime](Workload& w, const target&, stopwatch& watch) {
      opencl_device on(runtime, watch);
      run(w, on);
    });
}

bool enlist_twins() {
  side_probes()[side::pocl] = [] { return opencl_device::find(side::pocl).has_value(); };
  side_probes()[side::intel] = [] { return opencl_device::find(side::intel).has_value(); };
  enlist_twin<bitonic_sort::workload>("bitonic_sort");
  enlist_twin<black_scholes::workload>("black_scholes");
  enlist_twin<convolution::workload>("convolution");
  enlist_twin<histogram::workload>("histogram");
  enlist_twin<launch_and_wait::workload>("launch_and_wait");
  enlist_twin<mandelbrot::workload>("mandelbrot");
  enlist_twin<n_body::workload>("n_body");
  enlist_twin<naive_product::workload>("naive_product");
  enlist_twin<ray_tracer::workload>("ray_tracer");
  enlist_twin<reduction::workload>("reduction");
  enlist_twin<scan::workload>("scan");
  enlist_twin<sparse_product::workload>("sparse_product");
  enlist_twin<stencil::workload>("stencil");
  enlist_twin<stencil_3d::workload>("stencil_3d");
  enlist_twin<tiled_product::workload>("tiled_product");
  enlist_twin<transpose::workload>("transpose");
  enlist_twin<triad::workload>("triad");
  return true;
}

const bool are_enlisted = enlist_twins();

} // namespace
} // namespace benchmark

/// \file
/// Launches the kernels of kernels.cl as the files of amp/ launch theirs.

#include "opencl/device.h"
#include "workloads/bitonic_sort.h"
#include "workloads/black_scholes.h"
#include "workloads/convolution.h"
#include "workloads/histogram.h"
#include "workloads/launches.h"
#include "workloads/mandelbrot.h"
#include "workloads/matrix_product.h"
#include "workloads/n_body.h"
#include "workloads/ray_tracer.h"
#include "workloads/reduction.h"
#include "workloads/scan.h"
#include "workloads/sparse_product.h"
#include "workloads/stencil.h"
#include "workloads/stencil_3d.h"
#include "workloads/transpose.h"
#include "workloads/triad.h"

namespace benchmark {
namespace {

using cl::Buffer;
using cl::NDRange;
const NDRange untiled;

opencl_device& pocl() { return opencl_device::instance(); }

template <class T>
void measure(stopwatch& watch, const Buffer& result, std::vector<T>& host,
             const std::function<void()>& launch) {
  watch.measure([&] {
    launch();
    pocl().wait();
  });
  pocl().read(result, host);
}

void multiply(const char* kernel, const NDRange& tile, matrix_product& workload, stopwatch& watch) {
  const Buffer a = pocl().copy_of(workload.a), b = pocl().copy_of(workload.b);
  const Buffer c = pocl().copy_of(workload.c);
  measure(watch, c, workload.c, [&] {
    pocl().launch(kernel, NDRange(workload.order, workload.order), tile, a, b, c, workload.order);
  });
}

} // namespace

void run_opencl(triad& workload, stopwatch& watch) {
  const Buffer a = pocl().copy_of(workload.a), b = pocl().copy_of(workload.b);
  const Buffer c = pocl().copy_of(workload.c);
  measure(watch, a, workload.a,
          [&] { pocl().launch("triad", workload.count, untiled, a, b, c, workload.factor); });
}

void run_opencl(stencil& workload, stopwatch& watch) {
  const Buffer input = pocl().copy_of(workload.input), output = pocl().copy_of(workload.output);
  measure(watch, output, workload.output, [&] {
    pocl().launch("stencil", NDRange(workload.columns, workload.rows), untiled, input, output,
                  workload.rows, workload.columns);
  });
}

void run_opencl(naive_product& workload, stopwatch& watch) {
  multiply("naive_product", untiled, workload, watch);
}

void run_opencl(tiled_product& workload, stopwatch& watch) {
  multiply("tiled_product", {tiled_product::tile_size, tiled_product::tile_size}, workload, watch);
}

void run_opencl(n_body& workload, stopwatch& watch) {
  const Buffer bodies = pocl().copy_of(workload.bodies);
  const Buffer accelerations = pocl().copy_of(workload.accelerations);
  measure(watch, accelerations, workload.accelerations, [&] {
    pocl().launch("n_body", workload.count, n_body::tile_size, bodies, accelerations,
                  workload.count, n_body::softening);
  });
}

void run_opencl(reduction& workload, stopwatch& watch) {
  std::vector<int> counts = {workload.count};
  std::vector<Buffer> levels = {pocl().copy_of(workload.values)};
  while (counts.back() > 1)
    levels.push_back(pocl().space_for(counts.emplace_back(reduction::tiles_for(counts.back()))));
  std::vector<float> sum(1);
  measure(watch, levels.back(), sum, [&] {
    for (std::size_t level = 1; level < levels.size(); ++level)
      pocl().launch("sum_tiles", counts[level] * reduction::tile_size, reduction::tile_size,
                    levels[level - 1], levels[level], counts[level - 1]);
  });
  workload.sum = sum.front();
}

void run_opencl(histogram& workload, stopwatch& watch) {
  const Buffer words = pocl().copy_of(workload.words), bins = pocl().copy_of(workload.bins);
  measure(watch, bins, workload.bins, [&] {
    pocl().launch("clear", histogram::bin_count, untiled, bins);
    pocl().launch("count_bytes", histogram::tiles_for(workload.word_count) * histogram::tile_size,
                  histogram::tile_size, words, bins, workload.word_count);
  });
}

void run_opencl(mandelbrot& workload, stopwatch& watch) {
  const Buffer iterations = pocl().copy_of(workload.iterations);
  measure(watch, iterations, workload.iterations, [&] {
    pocl().launch("mandelbrot", NDRange(workload.side, workload.side), untiled, iterations,
                  mandelbrot::left, mandelbrot::top, workload.pixel_size,
                  mandelbrot::max_iterations);
  });
}

void run_opencl(black_scholes& workload, stopwatch& watch) {
  const Buffer spots = pocl().copy_of(workload.spots), strikes = pocl().copy_of(workload.strikes);
  const Buffer years = pocl().copy_of(workload.years), calls = pocl().copy_of(workload.calls);
  const Buffer puts = pocl().copy_of(workload.puts);
  measure(watch, calls, workload.calls, [&] {
    pocl().launch("black_scholes", workload.count, untiled, spots, strikes, years, calls, puts,
                  black_scholes::rate, black_scholes::volatility);
  });
  pocl().read(puts, workload.puts);
}

void run_opencl(transpose& workload, stopwatch& watch) {
  const Buffer input = pocl().copy_of(workload.input), output = pocl().copy_of(workload.output);
  measure(watch, output, workload.output, [&] {
    pocl().launch("transpose", NDRange(workload.columns, workload.rows),
                  {transpose::tile_size, transpose::tile_size}, input, output);
  });
}

void run_opencl(scan& workload, stopwatch& watch) {
  const Buffer values = pocl().copy_of(workload.values);
  std::vector<int> counts = {workload.count};
  std::vector<Buffer> levels = {pocl().copy_of(workload.sums)};
  while (counts.back() > 1)
    levels.push_back(pocl().space_for(counts.emplace_back(scan::tiles_for(counts.back()))));
  measure(watch, levels.front(), workload.sums, [&] {
    for (std::size_t level = 1; level < levels.size(); ++level)
      pocl().launch("scan_tiles", counts[level] * scan::tile_size, scan::tile_size,
                    level == 1 ? values : levels[level - 1], levels[level - 1], levels[level],
                    counts[level - 1]);
    for (std::size_t level = levels.size() - 2; level > 0; --level)
      pocl().launch("add_earlier_tiles", counts[level] * scan::tile_size, scan::tile_size,
                    levels[level], levels[level - 1], counts[level - 1]);
  });
}

void run_opencl(bitonic_sort& workload, stopwatch& watch) {
  constexpr int size = bitonic_sort::tile_size;
  const Buffer keys = pocl().copy_of(workload.keys), sorted = pocl().copy_of(workload.sorted);
  measure(watch, sorted, workload.sorted, [&] {
    pocl().launch("merge_in_tiles", workload.count, size, keys, sorted, 2, size);
    for (int run = 2 * size; run <= workload.count; run *= 2) {
      for (int distance = run / 2; distance >= size; distance /= 2)
        pocl().launch("order_pairs", workload.count / 2, untiled, sorted, run, distance);
      pocl().launch("merge_in_tiles", workload.count, size, sorted, sorted, run, run);
    }
  });
}

void run_opencl(convolution& workload, stopwatch& watch) {
  const Buffer weights = pocl().copy_of(workload.weights), input = pocl().copy_of(workload.input);
  const Buffer between = pocl().space_for(workload.input.size());
  const Buffer output = pocl().copy_of(workload.output);
  const NDRange pixels(workload.columns, workload.rows);
  measure(watch, output, workload.output, [&] {
    pocl().launch("filter_rows", pixels, untiled, weights, input, between, workload.radius);
    pocl().launch("filter_columns", pixels, untiled, weights, between, output, workload.radius);
  });
}

void run_opencl(sparse_product& workload, stopwatch& watch) {
  const Buffer starts = pocl().copy_of(workload.row_starts);
  const Buffer columns = pocl().copy_of(workload.columns);
  const Buffer entries = pocl().copy_of(workload.entries);
  const Buffer x = pocl().copy_of(workload.x), y = pocl().copy_of(workload.y);
  measure(watch, y, workload.y, [&] {
    pocl().launch("sparse_product", workload.rows, untiled, starts, columns, entries, x, y);
  });
}

void run_opencl(ray_tracer& workload, stopwatch& watch) {
  const Buffer spheres = pocl().copy_of(workload.spheres), image = pocl().copy_of(workload.image);
  measure(watch, image, workload.image, [&] {
    // With any larger tile, PoCL 7.1 gives wrong pixels or crashes.
    pocl().launch("ray_tracer", NDRange(workload.side, workload.side), {1, 1}, spheres, image,
                  static_cast<int>(workload.spheres.size()));
  });
}

void run_opencl(stencil_3d& workload, stopwatch& watch) {
  const Buffer input = pocl().copy_of(workload.input), output = pocl().copy_of(workload.output);
  measure(watch, output, workload.output, [&] {
    pocl().launch("stencil_3d", NDRange(workload.side, workload.side, workload.side), untiled,
                  input, output, workload.side);
  });
}

void run_opencl(launch_and_wait& workload, stopwatch& watch) {
  const Buffer counters = pocl().copy_of(workload.counters);
  measure(watch, counters, workload.counters, [&] {
    for (int launch = 0; launch < workload.launches; ++launch) {
      pocl().launch("count_launch", launch_series::threads, untiled, counters, launch);
      pocl().wait();
    }
  });
}

} // namespace benchmark

/// \file
/// Transposes a matrix tile by tile, so that both reads and writes are contiguous.

#pragma once

#include "sides/amp.h"

namespace benchmark::transpose {

constexpr int tile_size = 16; ///< Divides the rows and the columns of the input.

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(112, 400, 3072, 8192), columns = pick(208, 496, 4096, 8192);
  std::vector<float> input = reals(rows * columns, -1, 1);
  std::vector<float>& result = output<float>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns, 1 << 18))
      expect_equal("result", x * rows + y, result[x * rows + y], input[y * columns + x]);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto input = on.read(w.input, w.rows, w.columns);
  const auto result = on.write(w.result, w.columns, w.rows);
  const auto domain = input.extent.tile<tile_size, tile_size>();
  on.measure([&] {
    parallel_for_each(on.queue, domain, [=] KERNEL(tiled_index<tile_size, tile_size> t) {
      // The spare column spreads each column over a GPU's memory banks.
      tile_static float block[tile_size][tile_size + 1];
      const int y = t.local[0], x = t.local[1];
      block[y][x] = input[t.global];
      t.barrier.wait();
      result(t.tile_origin[1] + y, t.tile_origin[0] + x) = block[x][y];
    });
  });
}

#elif defined(_OPENMP)

/// Whole cache lines go into a block and out of it. Clang interleaves eight rows with shuffles.
inline void run_openmp(workload& w) {
  constexpr int half = tile_size / 2;
#pragma omp parallel for
  for (int left = 0; left < w.columns; left += tile_size)
    for (int top = 0; top < w.rows; top += tile_size) {
      const std::ptrdiff_t rows = w.rows, columns = w.columns;
      alignas(64) float block[2][tile_size][half];
      for (int part = 0; part < 2; ++part) {
        const float* input = &w.input[(top + part * half) * columns + left];
#pragma omp simd simdlen(tile_size)
        for (int x = 0; x < tile_size; ++x)
#pragma unroll
          for (int y = 0; y < half; ++y)
            block[part][x][y] = input[y * columns + x];
      }
      float* result = &w.result[left * rows + top];
      for (int x = 0; x < tile_size; ++x)
        for (int part = 0; part < 2; ++part)
          std::copy_n(block[part][x], half, result + x * rows + part * half);
    }
}

#endif

} // namespace benchmark::transpose

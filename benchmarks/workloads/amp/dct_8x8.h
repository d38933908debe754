/// \file
/// The cosine transform of each 8 x 8 block of an image: basis * block * transposed basis.

#pragma once

#include "sides/amp.h"

namespace benchmark::dct_8x8 {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(72, 384, 3072, 6000), columns = pick(136, 496, 4000, 8000);
  std::vector<float> input = reals(rows * columns, -128, 127);
  std::vector<float> basis = generate(64, [](int i) -> float {
    const int frequency = i / 8;
    return std::sqrt(frequency ? 0.25 : 0.125) * std::cos((i % 8 * 2 + 1) * frequency * pi / 16);
  });
  std::vector<float>& result = output<float>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      double sum = 0;
      for (int j = 0; j < 8; ++j)
        for (int k = 0; k < 8; ++k)
          sum += double{basis[y % 8 * 8 + j]} * basis[x % 8 * 8 + k] *
                 input[(y / 8 * 8 + j) * columns + x / 8 * 8 + k];
      expect_near("result", y * columns + x, result[y * columns + x], sum, 1e-3);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto input = on.read(w.input, w.rows, w.columns), basis = on.read(w.basis, 8, 8);
  const auto result = on.write(w.result, w.rows, w.columns);
  on.measure([&] {
    parallel_for_each(on.queue, result.extent.tile<8, 8>(), [=] KERNEL(tiled_index<8, 8> t) {
      tile_static float cosines[8][8], block[8][8], half_done[8][8];
      const int y = t.local[0], x = t.local[1];
      cosines[y][x] = basis[t.local];
      block[y][x] = input[t.global];
      t.barrier.wait();
      float sum = 0;
      for (int k = 0; k < 8; ++k)
        sum += cosines[y][k] * block[k][x];
      half_done[y][x] = sum;
      t.barrier.wait();
      sum = 0;
      for (int k = 0; k < 8; ++k)
        sum += half_done[y][k] * cosines[x][k];
      result[t.global] = sum;
    });
  });
}

#elif defined(_OPENMP)

/// c = a * b, where the rows of b and of c lie the given steps apart.
SHARED void multiply(const float* a, const float* b, int b_step, float* c, int c_step) {
  for (int y = 0; y < 8; ++y)
#pragma omp simd
    for (int x = 0; x < 8; ++x) {
      float sum = 0;
      for (int k = 0; k < 8; ++k)
        sum += a[y * 8 + k] * b[k * b_step + x];
      c[y * c_step + x] = sum;
    }
}

inline void run_openmp(workload& w) {
  const int columns = w.columns;
  float basis[64], transposed[64];
  for (int i = 0; i < 64; ++i)
    basis[i] = transposed[i % 8 * 8 + i / 8] = w.basis[i];
#pragma omp parallel for firstprivate(basis, transposed, columns)
  for (int top = 0; top < w.rows; top += 8)
    for (int left = 0; left < columns; left += 8) {
      float half_done[64];
      multiply(basis, &w.input[top * columns + left], columns, half_done, 8);
      multiply(half_done, transposed, 8, &w.result[top * columns + left], columns);
    }
}

#endif

} // namespace benchmark::dct_8x8

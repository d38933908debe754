/// \file
/// The softmax of each row. A tile strides along its row three times, with two trees between.

#pragma once

#include "sides/amp.h"

namespace benchmark::softmax {

constexpr int tile_size = 128;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(13, 160, 8000, 40'000), columns = pick(301, 1000, 1000, 1000);
  std::vector<float> scores = reals(rows * columns, -8, 8);
  std::vector<float>& shares = output<float>(rows * columns);

  void verify() const override {
    for (const int y : sample(rows, 128)) {
      double sum = 0;
      for (int i = y * columns; i < (y + 1) * columns; ++i)
        sum += std::exp(double{scores[i]});
      for (int i = y * columns; i < (y + 1) * columns; ++i)
        expect_near("log of shares", i, std::log(shares[i] * sum), scores[i], 1e-5);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int columns = w.columns;
  const auto scores = on.read(w.scores, w.rows, columns);
  const auto shares = on.write(w.shares, w.rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, extent<1>(w.rows * tile_size).tile<tile_size>(),
                      [=] KERNEL(tiled_index<tile_size> t) {
                        tile_static float peaks[tile_size], sums[tile_size];
                        const int y = t.tile[0], own = t.local[0];
                        float peak = -1e30f, sum = 0;
                        for (int x = own; x < columns; x += tile_size)
                          peak = greater(peak, scores(y, x));
                        peaks[own] = peak;
                        t.barrier.wait();
                        for (int stride = tile_size / 2; stride > 0; stride /= 2) {
                          if (own < stride)
                            peaks[own] = greater(peaks[own], peaks[own + stride]);
                          t.barrier.wait();
                        }
                        for (int x = own; x < columns; x += tile_size)
                          sum += shares(y, x) = fast_math::exp(scores(y, x) - peaks[0]);
                        sums[own] = sum;
                        t.barrier.wait();
                        for (int stride = tile_size / 2; stride > 0; stride /= 2) {
                          if (own < stride)
                            sums[own] += sums[own + stride];
                          t.barrier.wait();
                        }
                        for (int x = own; x < columns; x += tile_size)
                          shares(y, x) /= sums[0];
                      });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int lanes = 16;
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const int columns = w.columns;
    const float* scores = &w.scores[y * columns];
    float* shares = &w.shares[y * columns];
    // Clang does not vectorise a reduction to the greatest float, so each lane keeps its own.
    float peaks[lanes], sum = 0;
    std::copy_n(scores + columns - lanes, lanes, peaks);
    for (int x = 0; x + lanes <= columns; x += lanes)
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane)
        peaks[lane] = greater(peaks[lane], scores[x + lane]);
    const float peak = *std::max_element(peaks, peaks + lanes);
#pragma omp simd reduction(+ : sum)
    for (int x = 0; x < columns; ++x)
      sum += shares[x] = std::exp(scores[x] - peak);
    const float inverse = 1 / sum;
#pragma omp simd
    for (int x = 0; x < columns; ++x)
      shares[x] *= inverse;
  }
}

#endif

} // namespace benchmark::softmax

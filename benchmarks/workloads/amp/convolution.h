/// \file
/// A separable filter: along the rows, then along the columns. The border's pixels repeat beyond
/// it, and the radius is known only at run time.

#pragma once

#include "sides/amp.h"

namespace benchmark::convolution {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 256, 2560, 8192), columns = pick(211, 512, 2560, 8192), radius = 8;
  std::vector<float> weights = reals(2 * radius + 1, 0, 0.1f), input = reals(rows * columns, 0, 1),
                     between;
  std::vector<float>& result = output<float>(rows * columns);

  double traffic() const override { return 4.0 / 3; }

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns, 1 << 14)) {
      double sum = 0;
      for (int down = -radius; down <= radius; ++down)
        for (int right = -radius; right <= radius; ++right)
          sum += double{weights[radius + down]} * weights[radius + right] *
                 input[clamped(y + down, rows) * columns + clamped(x + right, columns)];
      expect_near("result", y * columns + x, result[y * columns + x], sum,
                  16 * float_epsilon * sum);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

template <int Axis>
void filter_along(device& on, const array_view<const float>& weights,
                  const array_view<const float, 2>& input, const array_view<float, 2>& result) {
  const int radius = weights.extent[0] / 2, last = input.extent[Axis] - 1;
  parallel_for_each(on.queue, result.extent, [=] KERNEL(index<2> pixel) {
    float sum = 0;
    for (int offset = -radius; offset <= radius; ++offset) {
      index<2> source = pixel;
      source[Axis] = direct3d::clamp(pixel[Axis] + offset, 0, last);
      sum += weights[radius + offset] * input[source];
    }
    result[pixel] = sum;
  });
}

inline void run_kernels(workload& w, device& on) {
  const auto weights = on.read(w.weights);
  const auto input = on.read(w.input, w.rows, w.columns);
  const auto between = on.scratch<float>(w.rows, w.columns),
             result = on.write(w.result, w.rows, w.columns);
  on.measure([&] {
    filter_along<1>(on, weights, input, between);
    filter_along<0>(on, weights, between, result);
  });
}

#elif defined(_OPENMP)

/// Adds all taps for a run of pixels whose sums stay in registers. `source(tap)` gives a row.
template <class Source> void filter_row(const workload& w, float* result, Source source) {
  constexpr int run = 64;
  for (int next = 0; next < w.columns; next += run) {
    const int first = std::min(next, w.columns - run);
    float sums[run] = {};
    for (int tap = 0; tap <= 2 * w.radius; ++tap) {
      const float *pixels = source(tap) + first, weight = w.weights[tap];
#pragma omp simd simdlen(run)
      for (int x = 0; x < run; ++x)
        sums[x] += weight * pixels[x];
    }
    std::copy_n(sums, run, result + first);
  }
}

inline void run_openmp(workload& w) {
  const int rows = w.rows, columns = w.columns, radius = w.radius;
  w.between.resize(w.input.size());
#pragma omp parallel
  {
    std::vector<float> padded(columns + 2 * radius);
#pragma omp for
    for (int y = 0; y < rows; ++y) {
      const float* row = &w.input[y * columns];
      std::fill_n(padded.begin(), radius, row[0]);
      std::copy_n(row, columns, padded.begin() + radius);
      std::fill_n(padded.end() - radius, radius, row[columns - 1]);
      filter_row(w, &w.between[y * columns], [&](int tap) { return &padded[tap]; });
    }
#pragma omp for
    for (int y = 0; y < rows; ++y)
      filter_row(w, &w.result[y * columns],
                 [&](int tap) { return &w.between[clamped(y + tap - radius, rows) * columns]; });
  }
}

#endif

} // namespace benchmark::convolution

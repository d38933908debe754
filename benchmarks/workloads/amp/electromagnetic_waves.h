/// \file
/// Steps of Maxwell's equations on a staggered plane, in place, with three launches for each.

#pragma once

#include "sides/amp.h"

namespace benchmark::electromagnetic_waves {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(37, 200, 2000, 4000), columns = pick(131, 400, 2100, 4000),
      steps = pick(3, 40, 4, 4);
  std::vector<float> start = reals(rows * columns, -1, 1), expected = simulate(), ex, ey;
  std::vector<float>& hz = output<float>(rows * columns);

  std::vector<float> simulate() const {
    std::vector<float> h = start, along(h.size()), across(h.size());
    for (int step = 0; step < steps; ++step) {
      for (int y = 0, i = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x, ++i) {
          across[i] = y == 0 ? 0.1f * step : across[i] - (h[i] - h[i - columns]) / 2;
          along[i] -= x == 0 ? 0 : (h[i] - h[i - 1]) / 2;
        }
      for (int y = 0; y < rows - 1; ++y)
        for (int i = y * columns; i < (y + 1) * columns - 1; ++i)
          h[i] -= 0.7f * (along[i + 1] - along[i] + across[i + columns] - across[i]);
    }
    return h;
  }

  void verify() const override { expect_all("hz", hz, expected, 2e-4); }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto start = on.read(w.start, rows, columns);
  const auto ex = on.scratch<float>(rows, columns), ey = on.scratch<float>(rows, columns);
  const auto hz = on.write(w.hz, rows, columns);
  on.measure([&] {
    assign(on, start, hz);
    fill(on, ex, 0.0f);
    fill(on, ey, 0.0f);
    for (int step = 0; step < w.steps; ++step) {
      parallel_for_each(on.queue, hz.extent, [=] KERNEL(index<2> i) {
        if (i[0] == 0)
          ey[i] = 0.1f * step;
        else
          ey[i] -= 0.5f * (hz[i] - hz(i[0] - 1, i[1]));
      });
      parallel_for_each(on.queue, hz.extent, [=] KERNEL(index<2> i) {
        if (i[1] > 0)
          ex[i] -= 0.5f * (hz[i] - hz(i[0], i[1] - 1));
      });
      parallel_for_each(on.queue, hz.extent, [=] KERNEL(index<2> i) {
        if (i[0] < rows - 1 && i[1] < columns - 1)
          hz[i] -= 0.7f * (ex(i[0], i[1] + 1) - ex[i] + ey(i[0] + 1, i[1]) - ey[i]);
      });
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  w.ex.resize(w.start.size());
  w.ey.resize(w.start.size());
#pragma omp parallel
  {
    const int rows = w.rows, columns = w.columns;
    float *ex = w.ex.data(), *ey = w.ey.data(), *hz = w.hz.data();
#pragma omp for simd
    for (int i = 0; i < rows * columns; ++i)
      hz[i] = w.start[i], ex[i] = ey[i] = 0;
    for (int step = 0; step < w.steps; ++step) {
#pragma omp for
      for (int y = 0; y < rows; ++y) {
        if (y == 0)
          std::fill_n(ey, columns, 0.1f * step);
#pragma omp simd
        for (int i = std::max(y, 1) * columns; i < (y + 1) * columns; ++i)
          ey[i] -= 0.5f * (hz[i] - hz[i - columns]);
#pragma omp simd
        for (int i = y * columns + 1; i < (y + 1) * columns; ++i)
          ex[i] -= 0.5f * (hz[i] - hz[i - 1]);
      }
#pragma omp for
      for (int y = 0; y < rows - 1; ++y)
#pragma omp simd
        for (int i = y * columns; i < (y + 1) * columns - 1; ++i)
          hz[i] -= 0.7f * (ex[i + 1] - ex[i] + ey[i + columns] - ey[i]);
    }
  }
}

#endif

} // namespace benchmark::electromagnetic_waves

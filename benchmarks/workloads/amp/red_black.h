/// \file
/// Relaxes Laplace's equation in place. A launch updates the cells of one colour of a chessboard,
/// and the small size makes hundreds of short launches.

#pragma once

#include "sides/amp.h"

namespace benchmark::red_black {

SHARED float relaxed(float own, float around) { return own + 1.5f * (0.25f * around - own); }

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(37, 130, 3000, 5000), columns = pick(70, 130, 3002, 5002),
      sweeps = pick(6, 400, 4, 8);
  std::vector<float> start = reals(rows * columns, 0, 1), expected = relax();
  std::vector<float>& field = output<float>(rows * columns);

  std::vector<float> relax() const {
    std::vector<float> u = start;
    for (int sweep = 0; sweep < sweeps; ++sweep)
      for (int y = 1; y < rows - 1; ++y)
        for (int x = 1, i = y * columns + 1; x < columns - 1; ++x, ++i)
          if ((y + x + sweep) % 2 == 1)
            u[i] =
                0.375 * (double{u[i - columns]} + u[i + columns] + u[i - 1] + u[i + 1]) - u[i] / 2;
    return u;
  }

  double traffic() const override { return 1 + 0.75 * sweeps; }

  void verify() const override { expect_all("field", field, expected, 2e-5); }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto start = on.read(w.start, w.rows, w.columns);
  const auto u = on.write(w.field, w.rows, w.columns);
  on.measure([&] {
    assign(on, start, u);
    for (int sweep = 0; sweep < w.sweeps; ++sweep)
      parallel_for_each(on.queue, extent<2>(w.rows - 2, w.columns / 2 - 1), [=] KERNEL(index<2> i) {
        const int y = i[0] + 1, x = 2 * i[1] + 1 + (y + sweep) % 2;
        u(y, x) = relaxed(u(y, x), u(y - 1, x) + u(y + 1, x) + u(y, x - 1) + u(y, x + 1));
      });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  copy_in_parallel(w.start, w.field, w.columns);
#pragma omp parallel
  for (int sweep = 0; sweep < w.sweeps; ++sweep)
#pragma omp for
    for (int y = 1; y < w.rows - 1; ++y) {
      const std::ptrdiff_t columns = w.columns;
      float* u = &w.field[y * columns + 1 + (y + sweep) % 2];
#pragma omp simd
      for (std::ptrdiff_t x = 0; x < columns - 2; x += 2)
        u[x] = relaxed(u[x], u[x - columns] + u[x + columns] + u[x - 1] + u[x + 1]);
    }
}

#endif

} // namespace benchmark::red_black

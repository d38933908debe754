/// \file
/// One step of smoothing an ultrasound image that spares its edges. The kernels find a pixel's
/// neighbours in tables of indices, and pass five arrays from one launch to the next.

#pragma once

#include "sides/amp.h"

namespace benchmark::speckle_diffusion {

template <class Real>
SHARED Real conductance(Real own, Real north, Real south, Real west, Real east) {
  const Real noise = 0.05f, curvature = (north + south + west + east) / own;
  const Real slope = (north * north + south * south + west * west + east * east) / (own * own);
  const Real spread =
      (slope / 2 - curvature * curvature / 16) / ((1 + curvature / 4) * (1 + curvature / 4));
  return lesser<Real>(greater<Real>(1 / (1 + (spread - noise) / (noise * (1 + noise))), 0), 1);
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 200, 2000, 5000), columns = pick(131, 300, 2300, 6000);
  std::vector<float> image = reals(rows * columns, 1, 2.7f), conductances;
  std::vector<int> before = generate(columns, [](int i) { return std::max(i - 1, 0); });
  std::vector<int> below = generate(rows, [&](int y) { return std::min(y + 1, rows - 1); });
  std::vector<int> beside = generate(columns, [&](int x) { return std::min(x + 1, columns - 1); });
  std::vector<float>& result = output<float>(rows * columns);

  double at(int y, int x) const { return image[clamped(y, rows) * columns + clamped(x, columns)]; }
  double conductance_at(int y, int x) const {
    const double own = at(y, x);
    return conductance(own, at(y - 1, x) - own, at(y + 1, x) - own, at(y, x - 1) - own,
                       at(y, x + 1) - own);
  }

  double traffic() const override { return 13.0 / 7; }

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      const double own = at(y, x);
      const double flow = conductance_at(y, x) * (at(y - 1, x) + at(y, x - 1) - 2 * own) +
                          conductance_at(below[y], x) * (at(y + 1, x) - own) +
                          conductance_at(y, beside[x]) * (at(y, x + 1) - own);
      expect_near("result", y * columns + x, result[y * columns + x], own + flow / 8, 1e-5);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto image = on.read(w.image, w.rows, w.columns);
  const auto before = on.read(w.before), below = on.read(w.below), beside = on.read(w.beside);
  const auto plane = [&] { return on.scratch<float>(w.rows, w.columns); };
  const array_view<float, 2> north = plane(), south = plane(), west = plane(), east = plane(),
                             c = plane();
  const auto result = on.write(w.result, w.rows, w.columns);
  on.measure([&] {
    parallel_for_each(on.queue, image.extent, [=] KERNEL(index<2> i) {
      const int y = i[0], x = i[1];
      const float own = image[i];
      north[i] = image(before[y], x) - own;
      south[i] = image(below[y], x) - own;
      west[i] = image(y, before[x]) - own;
      east[i] = image(y, beside[x]) - own;
      c[i] = conductance(own, north[i], south[i], west[i], east[i]);
    });
    parallel_for_each(on.queue, image.extent, [=] KERNEL(index<2> i) {
      result[i] =
          image[i] + 0.125f * (c[i] * (north[i] + west[i]) + c(below[i[0]], i[1]) * south[i] +
                               c(i[0], beside[i[1]]) * east[i]);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  w.conductances.resize(w.image.size());
  for (const bool is_second_pass : {false, true})
#pragma omp parallel for
    for (int y = 0; y < w.rows; ++y) {
      const float *row = &w.image[y * w.columns], *up = &w.image[w.before[y] * w.columns];
      const float *down = &w.image[w.below[y] * w.columns],
                  *c_down = &w.conductances[w.below[y] * w.columns];
      float *c = &w.conductances[y * w.columns], *result = &w.result[y * w.columns];
      if (is_second_pass)
        along_row(w.columns, edges::clamp, [=](int left, int x, int right) {
          result[x] =
              row[x] + 0.125f * (c[x] * (up[x] + row[left] - 2 * row[x]) +
                                 c_down[x] * (down[x] - row[x]) + c[right] * (row[right] - row[x]));
        });
      else
        along_row(w.columns, edges::clamp, [=](int left, int x, int right) {
          c[x] = conductance(row[x], up[x] - row[x], down[x] - row[x], row[left] - row[x],
                             row[right] - row[x]);
        });
    }
}

#endif

} // namespace benchmark::speckle_diffusion

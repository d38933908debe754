/// \file
/// One step of a fluid on a torus with obstacles. Each cell pulls nine densities from its
/// neighbours into a local array, and relaxes or reflects them.

#pragma once

#include "sides/hc.h"

namespace benchmark::lattice_boltzmann {

constexpr int directions = 9;

SHARED int step_x(int direction) { return direction % 3 - 1; }
SHARED int step_y(int direction) { return direction / 3 - 1; }

template <class Real>
SHARED void collide(const Real (&in)[directions], bool is_solid, Real (&out)[directions]) {
  Real density = 0;
  for (const Real each : in)
    density += each;
  const Real ux = (in[2] + in[5] + in[8] - in[0] - in[3] - in[6]) / density;
  const Real uy = (in[6] + in[7] + in[8] - in[0] - in[1] - in[2]) / density;
#pragma unroll
  for (int d = 0; d < directions; ++d) {
    const Real weight = d == 4  ? 4.0f / 9
                        : d % 2 ? 1.0f / 9
                                : 1.0f / 36,
               along = step_x(d) * ux + step_y(d) * uy;
    const Real balance =
        weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (ux * ux + uy * uy));
    out[d] = is_solid ? in[directions - 1 - d] : in[d] + 1.7f * (balance - in[d]);
  }
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(37, 100, 1000, 2500), columns = pick(67, 200, 1100, 2500), cells = rows * columns;
  std::vector<float> before = reals(directions * cells, 0.05f, 0.2f);
  std::vector<unsigned char> solid =
      generate(cells, [&](int) -> unsigned char { return random.below(20) == 0; });
  std::vector<float>& after = output<float>(directions * cells);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      double in[directions], out[directions];
      for (int d = 0; d < directions; ++d)
        in[d] = before[d * cells + (y - step_y(d) + rows) % rows * columns +
                       (x - step_x(d) + columns) % columns];
      collide(in, solid[y * columns + x], out);
      for (int d = 0, i = y * columns + x; d < directions; ++d, i += cells)
        expect_near("after", i, after[i], out[d], 2e-6);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto before = on.read(w.before, directions, rows, columns);
  const auto solid = on.read(w.solid, rows, columns);
  const auto after = on.write(w.after, directions, rows, columns);
  on.measure([&] {
    parallel_for_each(on.queue, solid.get_extent(), [=] KERNEL(index<2> i) {
      const int y = i[0], x = i[1];
      const int from_y[] = {(y + 1) % rows, y, y == 0 ? rows - 1 : y - 1};
      const int from_x[] = {(x + 1) % columns, x, x == 0 ? columns - 1 : x - 1};
      float in[directions], out[directions];
      for (int d = 0; d < directions; ++d)
        in[d] = before(d, from_y[d / 3], from_x[d % 3]);
      collide(in, solid[i], out);
      for (int d = 0; d < directions; ++d)
        after(d, y, x) = out[d];
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const std::ptrdiff_t cells = w.cells;
    const float* from[directions];
    for (int d = 0; d < directions; ++d)
      from[d] = &w.before[d * cells + (y - step_y(d) + w.rows) % w.rows * w.columns];
    const unsigned char* solid = &w.solid[y * w.columns];
    float* after = &w.after[y * w.columns];
    along_row(w.columns, edges::wrap, [=](int left, int x, int right) {
      float out[directions];
      collide({from[0][right], from[1][x], from[2][left], from[3][right], from[4][x], from[5][left],
               from[6][right], from[7][x], from[8][left]},
              solid[x], out);
#pragma unroll
      for (int d = 0; d < directions; ++d)
        after[d * cells + x] = out[d];
    });
  }
}

#endif

} // namespace benchmark::lattice_boltzmann

/// \file
/// One step of heat flow in a cube of doubles, with seven points. The faces keep their value.

#pragma once

#include "sides/amp.h"

namespace benchmark::stencil_3d {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int side = pick(37, 48, 180, 400);
  std::vector<double> input = reals<double>(side * side * side, -1, 1);
  std::vector<double>& result = output<double>(side * side * side);

  void verify() const override {
    const auto is_inside = [&](int position) { return position > 0 && position < side - 1; };
    for (const int cell : sample(side * side * side, 1 << 18)) {
      double expected = input[cell];
      if (is_inside(cell % side) && is_inside(cell / side % side) && is_inside(cell / side / side))
        for (const int step : {1, side, side * side})
          expected += 0.1 * (input[cell - step] - 2 * input[cell] + input[cell + step]);
      expect_near("result", cell, result[cell], expected, 1e-14);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto input = on.read(w.input, w.side, w.side, w.side);
  const auto result = on.write(w.result, w.side, w.side, w.side);
  const int last = w.side - 1;
  on.measure([&] {
    parallel_for_each(on.queue, result.extent, [=] KERNEL(index<3> cell) {
      const int z = cell[0], y = cell[1], x = cell[2];
      if (x == 0 || y == 0 || z == 0 || x == last || y == last || z == last) {
        result[cell] = input[cell];
        return;
      }
      result[cell] =
          0.4 * input[cell] + 0.1 * (input(z, y, x - 1) + input(z, y, x + 1) + input(z, y - 1, x) +
                                     input(z, y + 1, x) + input(z - 1, y, x) + input(z + 1, y, x));
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int z = 0; z < w.side; ++z)
    for (int y = 0; y < w.side; ++y) {
      const std::ptrdiff_t side = w.side, plane = side * side;
      const double* row = &w.input[z * plane + y * side];
      double* result = &w.result[z * plane + y * side];
      if (z == 0 || y == 0 || z == side - 1 || y == side - 1) {
        std::copy_n(row, side, result);
        continue;
      }
      result[0] = row[0];
#pragma omp simd
      for (std::ptrdiff_t x = 1; x < side - 1; ++x)
        result[x] = 0.4 * row[x] + 0.1 * (row[x - 1] + row[x + 1] + row[x - side] + row[x + side] +
                                          row[x - plane] + row[x + plane]);
      result[side - 1] = row[side - 1];
    }
}

#endif

} // namespace benchmark::stencil_3d

/// \file
/// Two steps of a chip's temperature in one launch. Tiles overlap, and the part of a tile that is
/// right shrinks with each step.

#pragma once

#include "sides/amp.h"

namespace benchmark::hotspot {

constexpr int tile_size = 16, steps = 2, core = tile_size - 2 * steps;

template <class Real>
SHARED Real heated(Real own, Real north, Real south, Real west, Real east, Real power) {
  return own + 0.25f * (power + (north + south - 2 * own) * 0.4f + (west + east - 2 * own) * 0.3f +
                        (80 - own) * 0.01f);
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(67, 256, 2048, 6000), columns = pick(131, 400, 2500, 6000);
  std::vector<float> start = reals(rows * columns, 60, 100), power = reals(rows * columns, 0, 2),
                     between;
  std::vector<float>& result = output<float>(rows * columns);

  double after(int step, int y, int x) const {
    y = clamped(y, rows), x = clamped(x, columns);
    if (step-- == 0)
      return start[y * columns + x];
    return heated<double>(after(step, y, x), after(step, y - 1, x), after(step, y + 1, x),
                          after(step, y, x - 1), after(step, y, x + 1), power[y * columns + x]);
  }

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns))
      expect_near("result", y * columns + x, result[y * columns + x], after(steps, y, x), 1e-4);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto start = on.read(w.start, rows, columns), power = on.read(w.power, rows, columns);
  const auto result = on.write(w.result, rows, columns);
  const extent<2> threads(pieces_of(rows, core) * tile_size, pieces_of(columns, core) * tile_size);
  on.measure([&] {
    parallel_for_each(on.queue, threads.tile<tile_size, tile_size>(),
                      [=] KERNEL(tiled_index<tile_size, tile_size> t) {
                        tile_static float heat[tile_size][tile_size];
                        const int ty = t.local[0], tx = t.local[1];
                        const int y = t.tile[0] * core - steps + ty,
                                  x = t.tile[1] * core - steps + tx;
                        const int north = y > 0 ? ty - 1 : ty, south = y < rows - 1 ? ty + 1 : ty;
                        const int west = x > 0 ? tx - 1 : tx, east = x < columns - 1 ? tx + 1 : tx;
                        bool is_valid = y >= 0 && y < rows && x >= 0 && x < columns;
                        float own = 0, source = 0;
                        if (is_valid) {
                          own = start(y, x);
                          source = power(y, x);
                        }
                        for (int step = 1; step <= steps; ++step) {
                          heat[ty][tx] = own;
                          t.barrier.wait();
                          is_valid = is_valid && ty >= step && ty < tile_size - step &&
                                     tx >= step && tx < tile_size - step;
                          if (is_valid)
                            own = heated(own, heat[north][tx], heat[south][tx], heat[ty][west],
                                         heat[ty][east], source);
                          t.barrier.wait();
                        }
                        if (is_valid)
                          result(y, x) = own;
                      });
  });
}

#elif defined(_OPENMP)

inline void sweep(const workload& w, const float* from, float* to) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const float *row = &from[y * w.columns], *power = &w.power[y * w.columns];
    const float *north = &from[clamped(y - 1, w.rows) * w.columns],
                *south = &from[clamped(y + 1, w.rows) * w.columns];
    float* result = &to[y * w.columns];
    along_row(w.columns, edges::clamp, [=](int west, int x, int east) {
      result[x] = heated(row[x], north[x], south[x], row[west], row[east], power[x]);
    });
  }
}

inline void run_openmp(workload& w) {
  w.between.resize(w.start.size());
  sweep(w, w.start.data(), w.between.data());
  sweep(w, w.between.data(), w.result.data());
}

#endif

} // namespace benchmark::hotspot

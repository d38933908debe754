/// \file
/// One level of the lossless 5/3 wavelet of JPEG 2000. A tile loads a window with mirrored edges,
/// lifts it in four steps, and deals it out to the four quarters of the result.

#pragma once

#include "sides/amp.h"

namespace benchmark::lifting_wavelet {

constexpr int tile_size = 16, core = 2 * tile_size, before = 2, window = before + core + 1;

SHARED int mirrored(int i, int count) { return i < 0 ? -i : i < count ? i : 2 * count - 2 - i; }
SHARED int prediction(int first, int second) { return (first + second) >> 1; }
SHARED int correction(int first, int second) { return (first + second + 2) >> 2; }

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int rows = pick(70, 360, 2160, 6000), columns = pick(138, 640, 3840, 8000); // Both are even.
  std::vector<int> image = integers(rows * columns, -128, 127);
  std::vector<int>& bands = output<int>(rows * columns);

  /// Element `i` of the transform of a signal, whose coarse half comes first.
  template <class Signal> static double coefficient(int i, int count, Signal signal) {
    const auto at = [&](int j) -> double { return signal(count - 1 - std::abs(count - 1 - j)); };
    const auto detail = [&](int j) { return at(j) - std::floor((at(j - 1) + at(j + 1)) / 2); };
    if (i >= count / 2)
      return detail(2 * i - count + 1);
    return at(2 * i) + std::floor((detail(std::abs(2 * i - 1)) + detail(2 * i + 1)) / 4 + 0.5);
  }

  void verify() const override {
    for (const point p : sample_grid(rows, columns)) {
      const auto down_column = [&](int x) {
        return coefficient(p.y, rows, [&](int y) { return image[y * columns + x]; });
      };
      const int i = p.y * columns + p.x;
      expect_equal("bands", i, bands[i], coefficient(p.x, columns, down_column));
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int rows = w.rows, columns = w.columns;
  const auto image = on.read(w.image, rows, columns);
  const auto bands = on.write(w.bands, rows, columns);
  const auto threads = extent<2>(rows / 2, columns / 2).tile<tile_size, tile_size>().pad();
  on.measure([&] {
    parallel_for_each(on.queue, threads, [=] KERNEL(tiled_index<tile_size, tile_size> t) {
      tile_static int cells[window][window];
      const int ty = t.local[0], tx = t.local[1];
      const int top = t.tile[0] * core - before, left = t.tile[1] * core - before;
      for (int y = ty; y < window; y += tile_size)
        for (int x = tx; x < window; x += tile_size)
          cells[y][x] = image(mirrored(top + y, rows), mirrored(left + x, columns));
      t.barrier.wait();

      for (int y = 2 * ty + 1; y < window; y += core)
        for (int x = tx; x < window; x += tile_size)
          cells[y][x] -= prediction(cells[y - 1][x], cells[y + 1][x]);
      t.barrier.wait();
      const int own_y = before + 2 * ty, own_x = before + 2 * tx;
      for (int x = tx; x < window; x += tile_size)
        cells[own_y][x] += correction(cells[own_y - 1][x], cells[own_y + 1][x]);
      t.barrier.wait();

      for (int y = own_y; y < own_y + 2; ++y)
        for (int x = 2 * tx + 1; x < window; x += core)
          cells[y][x] -= prediction(cells[y][x - 1], cells[y][x + 1]);
      t.barrier.wait();
      for (int y = own_y; y < own_y + 2; ++y)
        cells[y][own_x] += correction(cells[y][own_x - 1], cells[y][own_x + 1]);
      t.barrier.wait();

      const int y = t.global[0], x = t.global[1];
      if (y < rows / 2 && x < columns / 2) {
        bands(y, x) = cells[own_y][own_x];
        bands(y, columns / 2 + x) = cells[own_y][own_x + 1];
        bands(rows / 2 + y, x) = cells[own_y + 1][own_x];
        bands(rows / 2 + y, columns / 2 + x) = cells[own_y + 1][own_x + 1];
      }
    });
  });
}

#elif defined(_OPENMP)

inline void lift_row(const int* row, int half, int* coarse) {
  int* details = coarse + half;
#pragma omp simd
  for (int x = 0; x < half - 1; ++x)
    details[x] = row[2 * x + 1] - prediction(row[2 * x], row[2 * x + 2]);
  details[half - 1] = row[2 * half - 1] - row[2 * half - 2];
  coarse[0] = row[0] + correction(details[0], details[0]);
#pragma omp simd
  for (int x = 1; x < half; ++x)
    coarse[x] = row[2 * x] + correction(details[x - 1], details[x]);
}

/// One pass over the image. A thread keeps the details of the pair of rows before.
inline void run_openmp(workload& w) {
#pragma omp parallel
  {
    const int rows = w.rows, columns = w.columns;
    const auto row = [&](int y) { return &w.image[mirrored(y, rows) * columns]; };
    std::vector<int> lines(2 * columns);
    int *coarse = lines.data(), *details = coarse + columns;
    bool is_first = true;
#pragma omp for schedule(static)
    for (int y = 0; y < rows; y += 2) {
      const int *even = row(y), *odd = row(y + 1), *next = row(y + 2);
      if (is_first) {
        const int *last_even = row(y - 2), *last_odd = row(y - 1);
#pragma omp simd
        for (int x = 0; x < columns; ++x)
          details[x] = last_odd[x] - prediction(last_even[x], even[x]);
        is_first = false;
      }
#pragma omp simd
      for (int x = 0; x < columns; ++x) {
        const int detail = odd[x] - prediction(even[x], next[x]);
        coarse[x] = even[x] + correction(details[x], detail);
        details[x] = detail;
      }
      lift_row(coarse, columns / 2, &w.bands[y / 2 * columns]);
      lift_row(details, columns / 2, &w.bands[(rows + y) / 2 * columns]);
    }
  }
}

#endif

} // namespace benchmark::lifting_wavelet

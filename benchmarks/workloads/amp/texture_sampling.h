/// \file
/// Makes an RGBA image from bilinear samples of another: the data, the check and the OpenMP twin
/// of two workloads.

#pragma once

#include "sides/textures.h"

namespace benchmark::texture_sampling {

struct workload : basic_workload {
  /// The result is `zoom` times as large, and turned by `angle` around the middle.
  workload(scale size, float zoom, float angle)
      : basic_workload(size), rows(from_rows * zoom), columns(from_columns * zoom),
        along(std::cos(angle) / zoom), across(std::sin(angle) / zoom) {}

  int from_rows = pick(46, 240, 2160, 4320), from_columns = pick(74, 426, 3840, 7680);
  int rows, columns;
  float along, across; ///< How the place of the sample moves with a step to the right.
  // No blend of these pixels is as transparent as the poison.
  std::vector<unsigned> input =
      generate(from_rows * from_columns, [&](int) { return random.bits() | 0xc0000000; });
  std::vector<unsigned>& result = output<unsigned>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns)) {
      const double dx = x + 0.5 - columns / 2.0, dy = y + 0.5 - rows / 2.0;
      const double u = along * dx - across * dy + from_columns / 2.0 - 0.5;
      const double v = across * dx + along * dy + from_rows / 2.0 - 0.5;
      const int top = std::floor(v), left = std::floor(u);
      for (int shift = 0; shift < 32; shift += 8) {
        double sum = 0;
        for (int j = top; j < top + 2; ++j)
          for (int k = left; k < left + 2; ++k)
            sum += (1 - std::abs(v - j)) * (1 - std::abs(u - k)) *
                   channel(input[clamped(j, from_rows) * from_columns + clamped(k, from_columns)],
                           shift);
        // Texture hardware has weights of 8 bits.
        expect_near("a colour of result", y * columns + x, channel(result[y * columns + x], shift),
                    sum, 4);
      }
    }
  }
};

#if defined(_OPENMP)

SHARED unsigned blend(const unsigned* image, int rows, int columns, float v, float u) {
  const float top = std::floor(v), left = std::floor(u);
  const int y0 = clamped(int(top), rows) * columns, y1 = clamped(int(top) + 1, rows) * columns;
  const int x0 = clamped(int(left), columns), x1 = clamped(int(left) + 1, columns);
  const unsigned a = image[y0 + x0], b = image[y0 + x1], c = image[y1 + x0], d = image[y1 + x1];
  unsigned pixel = 0;
  for (int s = 0; s < 32; s += 8) {
    const float upper = channel(a, s) + (u - left) * (channel(b, s) - channel(a, s));
    const float lower = channel(c, s) + (u - left) * (channel(d, s) - channel(c, s));
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is not negative.
    pixel |= unsigned(int(upper + (v - top) * (lower - upper) + 0.5f)) << s;
  }
  return pixel;
}

/// Without a turn, a row of the result needs just two rows of the input.
template <bool Turns> void resample(workload& w) {
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y) {
    const int columns = w.columns, from_rows = w.from_rows, from_columns = w.from_columns;
    const float along = w.along, across = w.across, dx = 0.5f - columns / 2.0f,
                dy = y + 0.5f - w.rows / 2.0f;
    const float u = along * dx - across * dy + from_columns / 2.0f - 0.5f;
    const float v = across * dx + along * dy + from_rows / 2.0f - 0.5f;
    const unsigned* input = w.input.data();
    unsigned* result = &w.result[y * columns];
#pragma omp simd
    for (int x = 0; x < columns; ++x)
      result[x] = blend(input, from_rows, from_columns, Turns ? v + across * x : v, u + along * x);
  }
}

#endif

} // namespace benchmark::texture_sampling

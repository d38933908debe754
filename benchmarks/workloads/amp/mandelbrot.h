/// \file
/// For each pixel's c, how many steps of z = z * z + c it takes from 0 until |z| exceeds 2.
/// Neighbouring threads leave the loop at different times.

#pragma once

#include "sides/amp.h"

namespace benchmark::mandelbrot {

constexpr int max_iterations = 256;
constexpr float left = -2.0f, top = -1.5f;

/// Near the set's boundary the count depends on rounding, such as whether a multiply-add is fused.
/// This follows the orbit in double precision, with a bound on how far one in single precision can
/// have drifted from it, and so finds the least and the greatest right count. Mostly they agree.
inline std::pair<int, int> possible_counts(double cx, double cy) {
  // Covers the rounding of c and of one step, while |z| is at most 2.
  constexpr double rounding = 16 * float_epsilon;

  int earliest = max_iterations;
  double x = 0, y = 0, drift = 0;
  for (int step = 0; step < max_iterations; ++step) {
    const double radius = std::sqrt(x * x + y * y), next_x = x * x - y * y + cx;
    if (radius + drift + rounding > 2)
      earliest = std::min(earliest, step);
    if (radius - drift - rounding > 2)
      return {earliest, step};
    if (drift > 2)
      break;
    y = 2 * x * y + cy;
    x = next_x;
    drift = (2 * radius + drift) * drift + rounding;
  }
  return {earliest, max_iterations};
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int side = pick(203, 512, 3584, 8192);
  float pixel_size = 3.0f / side;
  std::vector<int>& iterations = output<int>(side * side);

  double arithmetic() const override {
    return 7 * std::accumulate(iterations.begin(), iterations.end(), 0.0);
  }

  void verify() const override {
    for (const int pixel : sample(side * side)) {
      const int y = pixel / side, x = pixel % side;
      const auto [earliest, latest] =
          possible_counts(left + x * double{pixel_size}, top + y * double{pixel_size});
      expect_between("iterations", pixel, iterations[pixel], earliest, latest);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto iterations = on.write(w.iterations, w.side, w.side);
  const float pixel_size = w.pixel_size;
  on.measure([&] {
    parallel_for_each(on.queue, iterations.extent, [=] KERNEL(index<2> pixel) {
      const float cx = left + pixel[1] * pixel_size, cy = top + pixel[0] * pixel_size;
      float x = 0, y = 0;
      int count = 0;
      while (count < max_iterations && x * x + y * y <= 4.0f) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        ++count;
      }
      iterations[pixel] = count;
    });
  });
}

#elif defined(_OPENMP)

/// A group of pixels steps together, until all have left the circle. None comes back.
inline void run_openmp(workload& w) {
  constexpr int group = 64;
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < w.side; ++row)
    for (int first = 0; first < w.side; first += group) {
      const float pixel_size = w.pixel_size, cy = top + row * pixel_size;
      float x[group] = {}, y[group] = {};
      int counts[group] = {};
      for (int step = 0, any_inside = 1; step < max_iterations && any_inside; step += 4) {
        any_inside = 0;
#pragma omp simd reduction(| : any_inside)
        for (int i = 0; i < group; ++i) {
#pragma unroll
          for (int turn = 0; turn < 4; ++turn) {
            const float next_x = x[i] * x[i] - y[i] * y[i] + (left + (first + i) * pixel_size);
            counts[i] += x[i] * x[i] + y[i] * y[i] <= 4.0f;
            y[i] = 2.0f * x[i] * y[i] + cy;
            x[i] = next_x;
          }
          any_inside |= counts[i] == step + 4;
        }
      }
      std::copy_n(counts, std::min(group, w.side - first), &w.iterations[row * w.side + first]);
    }
}

#endif

} // namespace benchmark::mandelbrot

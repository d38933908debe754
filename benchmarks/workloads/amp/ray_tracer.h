/// \file
/// Spheres with shadows and reflections. ray_tracing.h has what is done for each pixel.

#pragma once

#include "workloads/amp/ray_tracing.h"

namespace benchmark::ray_tracer {

using namespace ray_tracing;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int side = pick(101, 320, 2048, 4096);
  std::vector<sphere> spheres = generate(32, [&](int) {
    return sphere{random.real(-4, 4),      random.real(-4, 4),  random.real(7, 12),
                  random.real(0.4f, 1.1f), random.real(0, 1),   random.real(0, 1),
                  random.real(0, 1),       random.real(0, 0.7f)};
  });
  std::vector<triple<float>>& image = output<triple<float>>(side * side);

  double arithmetic() const override { return 7.0 * spheres.size() * side * side; }

  void verify() const override {
    // Whether a ray that grazes a sphere hits it depends on rounding.
    const std::vector<int> pixels = sample(side * side, 1 << 15);
    double differing = 0;
    for (const int pixel : pixels) {
      const auto [red, green, blue] = image[pixel];
      const triple<double> expected =
          trace_pixel<double>(spheres.data(), spheres.size(), pixel / side, pixel % side, side);
      expect_between("brightness", pixel, red + green + blue, 0, 4);
      differing +=
          std::abs(red - expected.x) + std::abs(green - expected.y) + std::abs(blue - expected.z) >
          0.005;
    }
    expect_between("share of differing pixels", 0, differing / pixels.size(), 0, 0.002);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto spheres = on.read(w.spheres);
  const auto image = on.write(w.image, w.side, w.side);
  on.measure([&] {
    parallel_for_each(on.queue, image.extent, [=] KERNEL(index<2> pixel) {
      image[pixel] =
          trace_pixel<float>(spheres, spheres.extent[0], pixel[0], pixel[1], image.extent[0]);
    });
  });
}

#elif defined(_OPENMP)

/// The rays of one row, so that a simd loop tests them all against a sphere.
struct ray_batch {
  explicit ray_batch(int most)
      : x(most), y(most), z(most), dx(most), dy(most), dz(most), least(most), nearest(most) {}

  void set(int i, const ray<float>& path) {
    x[i] = path.origin.x, y[i] = path.origin.y, z[i] = path.origin.z;
    dx[i] = path.direction.x, dy[i] = path.direction.y, dz[i] = path.direction.z;
  }
  ray<float> get(int i) const { return {{x[i], y[i], z[i]}, {dx[i], dy[i], dz[i]}}; }

  void intersect(const std::vector<sphere>& spheres, int count) {
    std::fill_n(least.begin(), count, 1e30f);
    std::fill_n(nearest.begin(), count, -1);
    for (int k = 0; k < static_cast<int>(spheres.size()); ++k) {
      const sphere ball = spheres[k];
#pragma omp simd
      for (int i = 0; i < count; ++i) {
        const float distance = get(i).distance_to(ball), known = least[i];
        const int before = nearest[i];
        const bool is_nearer = distance > 0 && distance < known;
        least[i] = is_nearer ? distance : known;
        nearest[i] = is_nearer ? k : before;
      }
    }
  }

  std::vector<float> x, y, z, dx, dy, dz, least;
  std::vector<int> nearest;
};

inline void run_openmp(workload& w) {
#pragma omp parallel
  {
    ray_batch paths(w.side), shadows(w.side);
    std::vector<int> columns(w.side);
    std::vector<float> weights(w.side);
    std::vector<triple<float>> sunlit(w.side);
#pragma omp for schedule(dynamic)
    for (int row = 0; row < w.side; ++row) {
      triple<float>* colours = &w.image[row * w.side];
      int alive = w.side;
      for (int i = 0; i < alive; ++i) {
        paths.set(i, ray<float>::through(row, i, w.side));
        columns[i] = i, weights[i] = 1, colours[i] = {};
      }
      for (int bounce = 0; bounce < most_bounces; ++bounce) {
        paths.intersect(w.spheres, alive);
        int hits = 0;
        for (int i = 0; i < alive; ++i) {
          const float weight = weights[i];
          triple<float>& colour = colours[columns[i]];
          if (weight < least_weight)
            continue;
          if (paths.nearest[i] < 0) {
            colour = colour + sky<float>() * weight;
            continue;
          }
          const sphere& ball = w.spheres[paths.nearest[i]];
          ray<float> path = paths.get(i);
          const float facing = path.reflect(ball, paths.least[i]).dot(light<float>());
          colour = colour + ball.matt<float>() * (ambient * weight);
          sunlit[hits] = ball.matt<float>() * (std::max(facing, 0.0f) * weight);
          paths.set(hits, path);
          shadows.set(hits, {path.origin, light<float>()});
          weights[hits] = weight * ball.shine;
          columns[hits++] = columns[i];
        }
        shadows.intersect(w.spheres, alive = hits);
        for (int i = 0; i < hits; ++i)
          if (shadows.nearest[i] < 0)
            colours[columns[i]] = colours[columns[i]] + sunlit[i];
      }
    }
  }
}

#endif

} // namespace benchmark::ray_tracer

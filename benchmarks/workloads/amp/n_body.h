/// \file
/// The gravitational pull of all bodies on each of the first `pulled`. That is all of them, but
/// for the large size, where the square of the count would be too much work.

#pragma once

#include "sides/amp.h"

namespace benchmark::n_body {

constexpr int tile_size = 256; ///< Divides both counts.
/// Added to every squared distance, so that a body's pull on itself is zero and not NaN.
constexpr float softening = 0.01f;

struct alignas(16) body {
  float x, y, z, mass;
};

struct acceleration {
  float x, y, z;
};

SHARED void add_pull(const body& other, float x, float y, float z, float& ax, float& ay,
                     float& az) {
  const float dx = other.x - x, dy = other.y - y, dz = other.z - z;
  const float inverse = fast_math::rsqrt(dx * dx + dy * dy + dz * dz + softening);
  const float strength = other.mass * inverse * inverse * inverse;
  ax += strength * dx;
  ay += strength * dy;
  az += strength * dz;
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(768, 4096, 3 << 20, 131'072), pulled = pick(768, 4096, 512, 131'072);
  std::vector<body> bodies = generate(count, [&](int) {
    return body{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1),
                random.real(0.5f, 1.5f)};
  });
  std::vector<acceleration>& accelerations = output<acceleration>(pulled);

  double arithmetic() const override { return 14.0 * count * pulled; }

  void verify() const override {
    // An allowance for the approximate rsqrt, and one for rounding that adds up like a random walk.
    const double tolerance = 1e-5 + 2 * float_epsilon * std::sqrt(count);
    for (const int i : sample(pulled, (1 << 25) / count)) {
      double x = 0, y = 0, z = 0, magnitude = 0;
      for (const body& other : bodies) {
        const double dx = other.x - bodies[i].x, dy = other.y - bodies[i].y,
                     dz = other.z - bodies[i].z;
        const double distance = std::sqrt(dx * dx + dy * dy + dz * dz + softening);
        const double strength = other.mass / (distance * distance * distance);
        x += strength * dx;
        y += strength * dy;
        z += strength * dz;
        magnitude += strength * distance;
      }
      expect_near("x of accelerations", i, accelerations[i].x, x, tolerance * magnitude);
      expect_near("y of accelerations", i, accelerations[i].y, y, tolerance * magnitude);
      expect_near("z of accelerations", i, accelerations[i].z, z, tolerance * magnitude);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto bodies = on.read(w.bodies);
  const auto accelerations = on.write(w.accelerations);
  const int count = w.count;
  on.measure([&] {
    parallel_for_each(on.queue, accelerations.extent.tile<tile_size>(),
                      [=] KERNEL(tiled_index<tile_size> t) {
                        tile_static body others[tile_size];
                        const body self = bodies[t.global];
                        acceleration total = {0, 0, 0};
                        for (int start = 0; start < count; start += tile_size) {
                          others[t.local[0]] = bodies[start + t.local[0]];
                          t.barrier.wait();
                          for (int k = 0; k < tile_size; ++k)
                            add_pull(others[k], self.x, self.y, self.z, total.x, total.y, total.z);
                          t.barrier.wait();
                        }
                        accelerations[t.global] = total;
                      });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 32;
#pragma omp parallel for
  for (int first = 0; first < w.pulled; first += group) {
    float x[group], y[group], z[group], ax[group] = {}, ay[group] = {}, az[group] = {};
    for (int i = 0; i < group; ++i) {
      x[i] = w.bodies[first + i].x;
      y[i] = w.bodies[first + i].y;
      z[i] = w.bodies[first + i].z;
    }
    for (const body other : w.bodies)
#pragma omp simd
      for (int i = 0; i < group; ++i)
        add_pull(other, x[i], y[i], z[i], ax[i], ay[i], az[i]);
    for (int i = 0; i < group; ++i)
      w.accelerations[first + i] = {ax[i], ay[i], az[i]};
  }
}

#endif

} // namespace benchmark::n_body

#include "workloads/n_body.h"

#include <cmath>

namespace benchmark {
namespace {

void attract(const body* bodies, acceleration* accelerations, int count) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    const body self = bodies[i];
    float x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
    for (int k = 0; k < count; ++k) {
      const float dx = bodies[k].x - self.x;
      const float dy = bodies[k].y - self.y;
      const float dz = bodies[k].z - self.z;
      const float inverse = 1.0f / std::sqrt(dx * dx + dy * dy + dz * dz + n_body::softening);
      const float strength = bodies[k].mass * inverse * inverse * inverse;
      x += strength * dx;
      y += strength * dy;
      z += strength * dz;
    }
    accelerations[i] = {x, y, z};
  }
}

} // namespace

void run_openmp(n_body& workload, stopwatch& watch) {
  watch.measure(
      [&] { attract(workload.bodies.data(), workload.accelerations.data(), workload.count); });
}

} // namespace benchmark

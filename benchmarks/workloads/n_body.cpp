#include "workloads/n_body.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>
#include <cmath>

namespace benchmark {

n_body::n_body(scale sizes)
    : count(size_for(sizes, 3 * tile_size, 4096, 131'072)), bodies(count), accelerations(count) {
  input_generator random;
  for (body& each : bodies)
    each = {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1), random.real(0.5f, 1.5f)};
}

std::string n_body::size_text() const { return count_text(count); }

void n_body::poison_outputs() {
  std::ranges::fill(accelerations, acceleration{float_poison, float_poison, float_poison});
}

void n_body::verify() const {
  std::vector<float> component_sums;
  component_sums.reserve(count);
  for (const acceleration& each : accelerations)
    component_sums.push_back(each.x + each.y + each.z);
  expect_all_finite("accelerations", component_sums);

  // An allowance for the approximate rsqrt, and one for rounding that adds up like a random walk.
  const double relative_tolerance = 1e-5 + 2 * float_epsilon * std::sqrt(count);

  for (const int i : sample_indices(count, 1024)) {
    double x = 0, y = 0, z = 0, magnitude = 0;
    for (const body& other : bodies) {
      const double dx = double{other.x} - bodies[i].x;
      const double dy = double{other.y} - bodies[i].y;
      const double dz = double{other.z} - bodies[i].z;
      const double distance = std::sqrt(dx * dx + dy * dy + dz * dz + softening);
      const double pull = other.mass / (distance * distance);
      x += pull * dx / distance;
      y += pull * dy / distance;
      z += pull * dz / distance;
      magnitude += pull;
    }
    const double tolerance = relative_tolerance * magnitude;
    expect_near("x of accelerations", i, accelerations[i].x, x, tolerance);
    expect_near("y of accelerations", i, accelerations[i].y, y, tolerance);
    expect_near("z of accelerations", i, accelerations[i].z, z, tolerance);
  }
}

} // namespace benchmark

/// \file
/// The colour of one pixel, for every side that is written in C++. The reference uses `double`.

#pragma once

#include "workloads/ray_tracer.h"

#include <cmath>

#if defined(__HCC__)
#include <amp_math.h>
#define BENCHMARK_KERNEL_CODE __attribute__((hc))
#define BENCHMARK_SQRT concurrency::fast_math::sqrt
#elif defined(__CUDACC__)
#define BENCHMARK_KERNEL_CODE __device__
#define BENCHMARK_SQRT sqrtf
#else
#define BENCHMARK_KERNEL_CODE
#define BENCHMARK_SQRT std::sqrt
#endif

namespace benchmark {

template <class Real> struct triple {
  Real x, y, z;

  BENCHMARK_KERNEL_CODE triple operator+(triple b) const { return {x + b.x, y + b.y, z + b.z}; }
  BENCHMARK_KERNEL_CODE triple operator-(triple b) const { return {x - b.x, y - b.y, z - b.z}; }
  BENCHMARK_KERNEL_CODE triple operator*(Real b) const { return {x * b, y * b, z * b}; }
  BENCHMARK_KERNEL_CODE Real dot(triple b) const { return x * b.x + y * b.y + z * b.z; }
  BENCHMARK_KERNEL_CODE triple unit() const { return *this * (1 / BENCHMARK_SQRT(dot(*this))); }
};

template <class Real> struct ray {
  triple<Real> origin, direction;

  /// Negative if the ray misses.
  BENCHMARK_KERNEL_CODE Real distance_to(const sphere& ball) const {
    const triple<Real> offset = triple<Real>{ball.x, ball.y, ball.z} - origin;
    const Real along = offset.dot(direction);
    if (along < 0)
      return -1;
    const Real inside = ball.radius * ball.radius - offset.dot(offset) + along * along;
    if (inside < 0)
      return -1;
    return along - BENCHMARK_SQRT(inside);
  }
};

template <class Real, class Spheres>
BENCHMARK_KERNEL_CODE bool is_blocked(const ray<Real>& path, const Spheres& spheres, int count) {
  for (int i = 0; i < count; ++i)
    if (path.distance_to(spheres[i]) > 0)
      return true;
  return false;
}

template <class Real, class Spheres>
BENCHMARK_KERNEL_CODE pixel_colour trace_pixel(const Spheres& spheres, int count, int row,
                                               int column, int side) {
  const int most_bounces = 3;
  const triple<Real> light = {0.48f, 0.64f, -0.6f};
  const triple<Real> sky = {0.4f, 0.6f, 0.9f};
  const Real step = Real(1) / Real(side);
  ray<Real> path = {{0, 0, 0},
                    triple<Real>{Real(column) * step - 0.5f, 0.5f - Real(row) * step, 1}.unit()};
  triple<Real> colour = {0, 0, 0};
  Real weight = 1;
  for (int bounce = 0; bounce < most_bounces; ++bounce) {
    int nearest = -1;
    Real least = 1e30f;
    for (int i = 0; i < count; ++i) {
      const Real distance = path.distance_to(spheres[i]);
      if (distance > 0 && distance < least) {
        least = distance;
        nearest = i;
      }
    }
    if (nearest < 0) {
      colour = colour + sky * weight;
      break;
    }
    const sphere ball = spheres[nearest];
    const triple<Real> point = path.origin + path.direction * least;
    const triple<Real> normal = (point - triple<Real>{ball.x, ball.y, ball.z}).unit();
    path = {point + normal * 0.01f, path.direction - normal * (2 * normal.dot(path.direction))};
    Real brightness = 0.1f;
    if (normal.dot(light) > 0 && !is_blocked(ray<Real>{path.origin, light}, spheres, count))
      brightness += normal.dot(light);
    colour = colour + triple<Real>{ball.red, ball.green, ball.blue} *
                          (brightness * weight * (1 - ball.shine));
    weight *= ball.shine;
    if (weight < 0.05f)
      break;
  }
  return {float(colour.x), float(colour.y), float(colour.z)};
}

} // namespace benchmark

/// \file
/// The colour of one pixel of the ray tracer. The reference uses `double`.

#pragma once

#include "sides/amp.h"

namespace benchmark::ray_tracing {

constexpr int most_bounces = 3;
constexpr float ambient = 0.1f, least_weight = 0.05f;

template <class Real> struct triple {
  Real x, y, z;

  SHARED triple operator+(triple b) const { return {x + b.x, y + b.y, z + b.z}; }
  SHARED triple operator-(triple b) const { return {x - b.x, y - b.y, z - b.z}; }
  SHARED triple operator*(Real b) const { return {x * b, y * b, z * b}; }
  SHARED Real dot(triple b) const { return x * b.x + y * b.y + z * b.z; }
  SHARED triple unit() const { return *this * fast_math::rsqrt(dot(*this)); }
};

template <class Real> SHARED triple<Real> light() { return {0.48f, 0.64f, -0.6f}; }
template <class Real> SHARED triple<Real> sky() { return {0.4f, 0.6f, 0.9f}; }

struct sphere {
  float x, y, z, radius;
  float red, green, blue, shine;

  template <class Real> SHARED triple<Real> matt() const {
    return triple<Real>{red, green, blue} * (1 - shine);
  }
};

template <class Real> struct ray {
  triple<Real> origin, direction;

  SHARED static ray through(int row, int column, int side) {
    const Real step = Real(1) / Real(side);
    return {{0, 0, 0}, triple<Real>{Real(column) * step - 0.5f, 0.5f - Real(row) * step, 1}.unit()};
  }

  /// Negative if the ray misses.
  SHARED Real distance_to(const sphere& ball) const {
    const triple<Real> offset = triple<Real>{ball.x, ball.y, ball.z} - origin;
    const Real along = offset.dot(direction);
    if (along < 0)
      return -1;
    const Real inside = ball.radius * ball.radius - offset.dot(offset) + along * along;
    if (inside < 0)
      return -1;
    return along - fast_math::sqrt(inside);
  }

  /// Gives the normal where the ray turns.
  SHARED triple<Real> reflect(const sphere& ball, Real distance) {
    const triple<Real> spot = origin + direction * distance;
    const triple<Real> normal = (spot - triple<Real>{ball.x, ball.y, ball.z}).unit();
    origin = spot + normal * 0.01f;
    direction = direction - normal * (2 * normal.dot(direction));
    return normal;
  }
};

template <class Real, class Spheres>
SHARED bool is_blocked(const ray<Real>& path, const Spheres& spheres, int count) {
  for (int i = 0; i < count; ++i)
    if (path.distance_to(spheres[i]) > 0)
      return true;
  return false;
}

template <class Real, class Spheres>
SHARED triple<Real> trace_pixel(const Spheres& spheres, int count, int row, int column, int side) {
  ray<Real> path = ray<Real>::through(row, column, side);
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
      colour = colour + sky<Real>() * weight;
      break;
    }
    const sphere ball = spheres[nearest];
    const Real facing = path.reflect(ball, least).dot(light<Real>());
    Real brightness = ambient;
    if (facing > 0 && !is_blocked(ray<Real>{path.origin, light<Real>()}, spheres, count))
      brightness += facing;
    colour = colour + ball.matt<Real>() * (brightness * weight);
    weight *= ball.shine;
    if (weight < least_weight)
      break;
  }
  return colour;
}

} // namespace benchmark::ray_tracing

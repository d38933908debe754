// Gravity between all pairs of bodies. The state stays on the accelerator from step to step.
//
//   hcc -std=c++amp -O2 n_body.cpp -o n_body
#include <amp.h>
#include <amp_math.h>
#include <amp_short_vectors.h>

#include <cmath>
#include <cstdio>
#include <vector>

using namespace concurrency;
using graphics::float_3;

constexpr int tile_size = 128;
constexpr int body_count = 4 * tile_size;
constexpr float softening = 0.01f; // Keeps the force finite when two bodies meet.

/// The acceleration towards a body at `offset`. All bodies together have mass 1.
float_3 pull(float_3 offset) restrict(cpu, amp) {
  const float inverse =
      fast_math::rsqrt(offset.x * offset.x + offset.y * offset.y + offset.z * offset.z + softening);
  return offset * (inverse * inverse * inverse / body_count);
}

void step(array<float_3>& positions, array<float_3>& velocities, float time) {
  parallel_for_each(positions.extent.tile<tile_size>(),
                    [&, time](tiled_index<tile_size> t) restrict(amp) {
                      tile_static float_3 others[tile_size];
                      const float_3 own = positions[t.global];
                      float_3 acceleration(0);
                      for (int start = 0; start < body_count; start += tile_size) {
                        others[t.local[0]] = positions[start + t.local[0]];
                        t.barrier.wait();
                        for (int other = 0; other < tile_size; ++other)
                          acceleration += pull(others[other] - own);
                        t.barrier.wait();
                      }
                      velocities[t.global] += acceleration * time;
                    });
  // A second launch, since every force must be known before any body moves.
  parallel_for_each(positions.extent,
                    [&, time](index<1> i) restrict(amp) { positions[i] += velocities[i] * time; });
}

int main() {
  // A ring that turns at the speed at which gravity holds it together.
  std::vector<float_3> ring(body_count), tangents(body_count);
  for (int i = 0; i < body_count; ++i) {
    const float angle = 2 * 3.14159265f * i / body_count;
    ring[i] = float_3(std::cos(angle), std::sin(angle), 0);
    tangents[i] = float_3(-ring[i].y, ring[i].x, 0);
  }
  float inward = 0;
  for (const float_3& body : ring)
    inward -= pull(body - ring[0]).x;
  const float speed = std::sqrt(inward);
  for (float_3& tangent : tangents)
    tangent *= speed;

  array<float_3> positions(body_count, ring.begin()), velocities(body_count, tangents.begin());
  const int steps = 50;
  const float time = 0.004f;
  for (int i = 0; i < steps; ++i)
    step(positions, velocities, time);

  // Each body must have followed the circle.
  const std::vector<float_3> moved = positions;
  const float turn = speed * steps * time;
  int strays = 0;
  for (int i = 0; i < body_count; ++i) {
    const float_3 miss =
        moved[i] - ring[i] * std::cos(turn) - tangents[i] * (std::sin(turn) / speed);
    strays += !(std::hypot(miss.x, miss.y) < 1e-3f);
  }
  std::printf("%d bodies turned by %.3f radians, %d left the ring\n", body_count, turn, strays);
  return strays == 0 ? 0 : 1;
}

/// \file
/// Relaxes Euler's equations of a gas on an unstructured mesh, in place. An iteration has eight
/// launches: a copy, each cell's own time step, and three stages of Rusanov's fluxes and an update.

#pragma once

#include "sides/hc.h"
#include "workloads/hc/channel_mesh.h"

#include <array>

namespace benchmark::euler_flow {

constexpr int quantities = 4, stages = 3, faces = channel_mesh::faces;
constexpr float heat_ratio = 1.4f, courant = 0.25f;

/// At 16 bytes, x86-64 would pass it as pairs of floats, which keep a simd loop scalar.
struct alignas(32) gas {
  float density, along, across, energy; ///< The middle two are the momentum.
};

using record = std::array<float, quantities>;

SHARED gas far_gas() { return {1.4f, 0.7f, 0, 2.7f}; }

SHARED float pressure_of(gas g) {
  return (heat_ratio - 1) *
         (g.energy - 0.5f * (g.along * g.along + g.across * g.across) * (1 / g.density));
}
SHARED float sound_speed(gas g) {
  return fast_math::sqrt(heat_ratio * pressure_of(g) * (1 / g.density));
}
SHARED float time_step(gas g, float area) {
  const float speed = fast_math::sqrt(g.along * g.along + g.across * g.across) * (1 / g.density);
  return courant / (fast_math::sqrt(area) * (speed + sound_speed(g)));
}

SHARED gas plus(gas a, float factor, gas b) {
  return {a.density + factor * b.density, a.along + factor * b.along, a.across + factor * b.across,
          a.energy + factor * b.energy};
}
SHARED float outflow(gas g, float x, float y) {
  return (g.along * x + g.across * y) * (1 / g.density);
}
SHARED gas carried(gas g, float x, float y) {
  const float flow = outflow(g, x, y), pressure = pressure_of(g);
  return plus({0, pressure * x, pressure * y, pressure * flow}, flow, g);
}

/// What leaves through a face with the normal (x, y).
SHARED gas open_flux(gas own, gas other, float x, float y) {
  const float length = fast_math::sqrt(x * x + y * y);
  const float fastest =
      greater(fast_math::fabs(outflow(own, x, y)) + length * sound_speed(own),
              fast_math::fabs(outflow(other, x, y)) + length * sound_speed(other));
  const gas both = plus(carried(own, x, y), 1, carried(other, x, y));
  return plus({}, 0.5f, plus(both, fastest, plus(own, -1, other)));
}
SHARED gas wall_flux(gas own, float x, float y) {
  return {0, pressure_of(own) * x, pressure_of(own) * y, 0};
}

struct workload : channel_mesh {
  explicit workload(scale size) : channel_mesh(size, {13, 60, 420, 900}) {}
  int iterations = pick(2, 10, 1, 2);
  /// Each quantity has a row.
  std::vector<float> start = generate(quantities * cells, [&](int i) {
    const gas g = far_gas();
    return record{g.density, g.along, g.across, g.energy}[i / cells] + random.real(-0.2f, 0.2f);
  });
  std::vector<float> expected = simulate(), steps;
  std::vector<record> copies;
  std::vector<float>& state = output<float>(quantities * cells);

  /// The reference's view of a cell, which has velocities in place of momenta.
  struct primitive {
    std::array<double, quantities> held;
    double u = held[1] / held[0], v = held[2] / held[0];
    double p = (heat_ratio - 1) * (held[3] - held[0] * (u * u + v * v) / 2);
    double c = std::sqrt(heat_ratio * p / held[0]);
  };

  std::array<double, quantities> loss(const std::vector<primitive>& now, int cell) const {
    const gas g = far_gas();
    const primitive &own = now[cell], outside{{g.density, g.along, g.across, g.energy}};
    std::array<double, quantities> sum = {};
    for (int i = cell; i < faces * cells; i += cells) {
      const double x = normals_x[i], y = normals_y[i], length = std::sqrt(x * x + y * y);
      if (neighbours[i] == wall) {
        sum[1] += own.p * x, sum[2] += own.p * y;
        continue;
      }
      const primitive& other = neighbours[i] == far_field ? outside : now[neighbours[i]];
      const double out = own.u * x + own.v * y, on = other.u * x + other.v * y;
      const double wave = std::max(std::abs(out) + length * own.c, std::abs(on) + length * other.c);
      for (int q = 0; q < quantities; ++q)
        sum[q] += (own.held[q] * (out + wave) + other.held[q] * (on - wave)) / 2;
      sum[1] += (own.p + other.p) * x / 2, sum[2] += (own.p + other.p) * y / 2;
      sum[3] += (own.p * out + other.p * on) / 2;
    }
    return sum;
  }

  std::vector<float> simulate() const {
    std::vector<primitive> now = generate(cells, [&](int i) {
      return primitive{{start[i], start[cells + i], start[2 * cells + i], start[3 * cells + i]}};
    });
    for (int iteration = 0; iteration < iterations; ++iteration) {
      const std::vector<primitive> old = now;
      for (int divisor = stages; divisor > 0; --divisor)
        now = generate(cells, [&](int i) {
          auto [held, u, v, p, c] = old[i];
          const double step = courant / std::sqrt(areas[i]) / (std::sqrt(u * u + v * v) + c);
          const auto lost = loss(now, i);
          for (int q = 0; q < quantities; ++q)
            held[q] -= step / divisor * lost[q];
          return primitive{held};
        });
    }
    return generate(quantities * cells,
                    [&](int i) { return static_cast<float>(now[i % cells].held[i / cells]); });
  }

  double traffic() const override { return (8 + 113.0 * iterations) / 30; }

  void verify() const override { expect_all("state", state, expected, 1e-5); }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int cells = w.cells;
  const auto neighbours = on.read(w.neighbours);
  const auto normals_x = on.read(w.normals_x), normals_y = on.read(w.normals_y);
  const auto areas = on.read(w.areas), start = on.read(w.start);
  const auto old = on.scratch<float>(quantities * cells), steps = on.scratch<float>(cells);
  const auto fluxes = on.scratch<float>(quantities * cells), state = on.write(w.state);
  const auto gas_in = [=] KERNEL(int cell) {
    return gas{state[cell], state[cell + cells], state[cell + 2 * cells], state[cell + 3 * cells]};
  };
  on.measure([&] {
    assign(on, start, state);
    for (int iteration = 0; iteration < w.iterations; ++iteration) {
      assign<float, 1>(on, state, old);
      parallel_for_each(on.queue, extent<1>(cells),
                        [=] KERNEL(index<1> i) { steps[i] = time_step(gas_in(i[0]), areas[i]); });
      for (int stage = 0; stage < stages; ++stage) {
        parallel_for_each(on.queue, extent<1>(cells), [=] KERNEL(index<1> i) {
          const int cell = i[0];
          const gas own = gas_in(cell);
          gas sum = {};
          for (int face = 0; face < faces; ++face) {
            const int other = neighbours[cell + face * cells];
            const float x = normals_x[cell + face * cells], y = normals_y[cell + face * cells];
            if (other >= 0)
              sum = plus(sum, 1, open_flux(own, gas_in(other), x, y));
            else if (other == channel_mesh::wall)
              sum = plus(sum, 1, wall_flux(own, x, y));
            else
              sum = plus(sum, 1, open_flux(own, far_gas(), x, y));
          }
          fluxes[cell] = sum.density;
          fluxes[cell + cells] = sum.along;
          fluxes[cell + 2 * cells] = sum.across;
          fluxes[cell + 3 * cells] = sum.energy;
        });
        parallel_for_each(on.queue, extent<1>(cells), [=] KERNEL(index<1> i) {
          const float factor = steps[i] / (stages - stage);
          for (int q = 0; q < quantities; ++q)
            state[i[0] + q * cells] = old[i[0] + q * cells] - factor * fluxes[i[0] + q * cells];
        });
      }
    }
  });
}

#elif defined(_OPENMP)

SHARED gas unpacked(const record& from) { return {from[0], from[1], from[2], from[3]}; }
SHARED void pack(gas g, record& to) {
  to[0] = g.density, to[1] = g.along, to[2] = g.across, to[3] = g.energy;
}

/// Fluxes and update in one pass. The neighbours of a run of cells are first copied side by side,
/// each as a whole record, which is cheaper than four gathers.
inline void advance(workload& w, int stage, const record* old, const record* now, record* next) {
  constexpr int run = 128;
  const int cells = w.cells, *neighbours = w.neighbours.data();
  const float *normals_x = w.normals_x.data(), *normals_y = w.normals_y.data();
  const float *areas = w.areas.data(), share = 1.0f / (stages - stage);
  float* steps = w.steps.data();
#pragma omp for
  for (int first = 0; first < cells; first += run) {
    const int end = std::min(cells, first + run);
    record others[faces][run];
    for (int face = 0; face < faces; ++face)
      for (int i = first; i < end; ++i)
        others[face][i - first] = now[neighbours[face * cells + i]];
    if (stage == 0) {
#pragma omp simd
      for (int i = first; i < end; ++i)
        steps[i] = time_step(unpacked(now[i]), areas[i]);
    }
#pragma omp simd
    for (int i = first; i < end; ++i) {
      const gas own = unpacked(now[i]);
      gas sum = {};
#pragma unroll
      for (int face = 0; face < faces; ++face) {
        const float x = normals_x[face * cells + i], y = normals_y[face * cells + i];
        const gas open = open_flux(own, unpacked(others[face][i - first]), x, y);
        const float is_wall = neighbours[face * cells + i] == channel_mesh::wall;
        sum = plus(plus(sum, 1 - is_wall, open), is_wall, wall_flux(own, x, y));
      }
      pack(plus(unpacked(old[i]), -share * steps[i], sum), next[i]);
    }
  }
}

inline void run_openmp(workload& w) {
  // Each stage's copy has records before its first, for the negative neighbours.
  const int cells = w.cells, margin = -channel_mesh::far_field;
  record outside;
  pack(far_gas(), outside);
  w.copies.resize(stages * (margin + cells), outside);
  w.steps.resize(cells);
  const auto copy = [&](int stage) {
    return &w.copies[stage % stages * (margin + cells) + margin];
  };
#pragma omp parallel
  {
    record* old = copy(0);
    const float* start = w.start.data();
    float* state = w.state.data();
#pragma omp for simd
    for (int i = 0; i < cells; ++i)
      pack({start[i], start[cells + i], start[2 * cells + i], start[3 * cells + i]}, old[i]);
    for (int iteration = 0; iteration < w.iterations; ++iteration)
      for (int stage = 0; stage < stages; ++stage)
        advance(w, stage, old, copy(stage), copy(stage + 1));
#pragma omp for simd
    for (int i = 0; i < cells; ++i)
#pragma unroll
      for (int q = 0; q < quantities; ++q)
        state[q * cells + i] = old[i][q];
  }
}

#endif

} // namespace benchmark::euler_flow

/// \file
/// The forces on atoms from those in their lists of neighbours, in doubles: records read through
/// indices, and a cutoff.

#pragma once

#include "sides/hc.h"

namespace benchmark::lennard_jones {

struct triple {
  double x, y, z;
};

SHARED void add_force(const triple& own, const triple& other, triple& force) {
  const double dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
  const double squared = dx * dx + dy * dy + dz * dz;
  if (squared < 100) {
    const double inverse = 1 / squared, sixth = inverse * inverse * inverse;
    const double strength = inverse * sixth * (1.5 * sixth - 2);
    force.x += dx * strength;
    force.y += dy * strength;
    force.z += dz * strength;
  }
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1201, 8000, 400'000, 2'000'000), listed = 32;
  std::vector<triple> atoms = generate(count, [&](int i) {
    const auto near = [&](int place) { return double{place + random.real(-0.2f, 0.2f)}; };
    return triple{near(i % 16), near(i / 16 % 16), near(i / 256)};
  });
  /// Row k has the k-th neighbour of every atom.
  std::vector<int> lists =
      generate(listed * count, [&](int i) { return (i + 1 + random.below(1000)) % count; });
  std::vector<triple>& forces = output<triple>(count);

  void verify() const override {
    for (const int i : sample(count, 1 << 13)) {
      triple sum = {};
      for (int k = listed - 1; k >= 0; --k)
        add_force(atoms[i], atoms[lists[k * count + i]], sum);
      expect_near("x of forces", i, forces[i].x, sum.x, 1e-10);
      expect_near("y of forces", i, forces[i].y, sum.y, 1e-10);
      expect_near("z of forces", i, forces[i].z, sum.z, 1e-10);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int listed = w.listed;
  const auto atoms = on.read(w.atoms);
  const auto lists = on.read(w.lists, listed, w.count);
  const auto forces = on.write(w.forces);
  on.measure([&] {
    parallel_for_each(on.queue, atoms.get_extent(), [=] KERNEL(index<1> i) {
      const triple own = atoms[i];
      triple force = {0, 0, 0};
      for (int k = 0; k < listed; ++k)
        add_force(own, atoms[lists(k, i[0])], force);
      forces[i] = force;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 256;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    const int count = std::min(group, w.count - first);
    const triple* atoms = w.atoms.data();
    double x[group] = {}, y[group] = {}, z[group] = {};
    for (int k = 0; k < w.listed; ++k) {
      const int* list = &w.lists[k * w.count + first];
#pragma omp simd
      for (int i = 0; i < count; ++i) {
        triple force = {x[i], y[i], z[i]};
        add_force(atoms[first + i], atoms[list[i]], force);
        x[i] = force.x, y[i] = force.y, z[i] = force.z;
      }
    }
    for (int i = 0; i < count; ++i)
      w.forces[first + i] = {x[i], y[i], z[i]};
  }
}

#endif

} // namespace benchmark::lennard_jones

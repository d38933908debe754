/// \file
/// The potential of charges on a lattice of rank 3. Each charge fades out at a cutoff distance.

#pragma once

#include "sides/amp.h"

namespace benchmark::coulomb_potential {

constexpr float cutoff_squared = 0.36f;

struct atom {
  float x, y, z, charge;
};

template <class Real> SHARED Real potential_of(Real charge, Real squared) {
  const Real fade = 1 - squared * (1 / cutoff_squared);
  return charge * fade * fade * fast_math::rsqrt(squared + 0.01f);
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int side = pick(21, 48, 232, 320), atom_count = pick(19, 64, 12, 128);
  float spacing = 1.0f / side;
  std::vector<atom> atoms = generate(atom_count, [&](int) {
    return atom{random.real(0, 1), random.real(0, 1), random.real(0, 1), random.real(-1, 1)};
  });
  std::vector<float>& lattice = output<float>(side * side * side);

  double arithmetic() const override { return 7.0 * atom_count * side * side * side; }

  void verify() const override {
    for (const int i : sample(side * side * side, 1 << 14)) {
      const int z = i / side / side, y = i / side % side, x = i % side;
      double sum = 0;
      for (const atom& each : atoms) {
        const double dx = x * spacing - each.x, dy = y * spacing - each.y,
                     dz = z * spacing - each.z;
        sum += potential_of<double>(each.charge,
                                    std::min<double>(dx * dx + dy * dy + dz * dz, cutoff_squared));
      }
      expect_near("lattice", i, lattice[i], sum, 1e-4);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto atoms = on.read(w.atoms);
  const auto lattice = on.write(w.lattice, w.side, w.side, w.side);
  const float spacing = w.spacing;
  on.measure([&] {
    parallel_for_each(on.queue, lattice.extent, [=] KERNEL(index<3> i) {
      float sum = 0;
      for (int k = 0; k < atoms.extent[0]; ++k) {
        const float dx = i[2] * spacing - atoms[k].x, dy = i[1] * spacing - atoms[k].y,
                    dz = i[0] * spacing - atoms[k].z;
        const float squared = dx * dx + dy * dy + dz * dz;
        if (squared < cutoff_squared)
          sum += potential_of(atoms[k].charge, squared);
      }
      lattice[i] = sum;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for schedule(static, 64)
  for (int line = 0; line < w.side * w.side; ++line) {
    const int side = w.side, z = line / side, y = line % side;
    const float spacing = w.spacing;
    float* sums = &w.lattice[line * side];
    std::fill_n(sums, side, 0.0f);
    for (const atom each : w.atoms) {
      const float dy = y * spacing - each.y, dz = z * spacing - each.z, to_line = dy * dy + dz * dz;
      if (to_line >= cutoff_squared)
        continue;
#pragma omp simd
      for (int x = 0; x < side; ++x) {
        const float dx = x * spacing - each.x;
        sums[x] += potential_of(each.charge, lesser(dx * dx + to_line, cutoff_squared));
      }
    }
  }
}

#endif

} // namespace benchmark::coulomb_potential

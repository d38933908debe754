/// \file
/// Each particle shares its charge among four cells, with atomic additions of floats. Positions in
/// eighths of a cell keep the sums exact in any order.

#pragma once

#include "sides/hc.h"

namespace benchmark::charge_deposition {

constexpr int side = 128, cells = side * side;

struct particle {
  float x, y;
};

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(5003, 120'000, 6'300'000, 1 << 25);
  std::vector<particle> particles = generate(count, [&](int) {
    return particle{random.below(8 * (side - 1)) / 8.0f, random.below(8 * (side - 1)) / 8.0f};
  });
  std::vector<float>& charges = output<float>(cells);

  void verify() const override {
    std::vector<float> expected(cells);
    for (const auto [x, y] : particles)
      for (const int row : {int(y), int(y) + 1})
        for (const int column : {int(x), int(x) + 1})
          expected[row * side + column] += (1 - std::abs(y - row)) * (1 - std::abs(x - column));
    expect_all("charges", charges, expected);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto particles = on.read(w.particles);
  const auto charges = on.write(w.charges, side, side);
  on.measure([&] {
    fill(on, charges, 0.0f);
    parallel_for_each(on.queue, particles.get_extent(), [=] KERNEL(index<1> i) {
      const int x = particles[i].x, y = particles[i].y;
      const float right = particles[i].x - x, down = particles[i].y - y;
      atomic_fetch_add(&charges(y, x), (1 - down) * (1 - right));
      atomic_fetch_add(&charges(y, x + 1), (1 - down) * right);
      atomic_fetch_add(&charges(y + 1, x), down * (1 - right));
      atomic_fetch_add(&charges(y + 1, x + 1), down * right);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  float* charges = w.charges.data();
  std::fill_n(charges, cells, 0.0f);
#pragma omp parallel for reduction(+ : charges[ : cells])
  for (int i = 0; i < w.count; ++i) {
    const int x = w.particles[i].x, y = w.particles[i].y;
    const float right = w.particles[i].x - x, down = w.particles[i].y - y;
    float* cell = &charges[y * side + x];
    cell[0] += (1 - down) * (1 - right);
    cell[1] += (1 - down) * right;
    cell[side] += down * (1 - right);
    cell[side + 1] += down * right;
  }
}

#endif

} // namespace benchmark::charge_deposition

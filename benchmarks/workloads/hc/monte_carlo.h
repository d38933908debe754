/// \file
/// The mean price along random paths. Each has a generator of 64 bits, and draws normal numbers
/// by Box and Muller's method.

#pragma once

#include "sides/hc.h"

namespace benchmark::monte_carlo {

template <class Real> SHARED void advance(std::uint64_t& seed, Real& price) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  const Real radius = (int(seed >> 48) + Real(0.5)) / 65536,
             turn = Real(int(seed >> 32 & 0xffff)) / 65536;
  const Real normal =
      fast_math::sqrt(-2 * fast_math::log(radius)) * fast_math::cos(Real(2 * pi) * (turn - 0.5f));
  price *= fast_math::exp(0.001f + 0.05f * normal);
}

template <class Real> SHARED Real mean_price(std::uint64_t seed, int steps) {
  Real price = 100, sum = 0;
  for (int step = 0; step < steps; ++step) {
    advance(seed, price);
    sum += price;
  }
  return sum / steps;
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int paths = pick(1024, 1 << 14, 1 << 22, 1 << 23), steps = pick(9, 32, 6, 64);
  std::vector<std::uint64_t> seeds =
      generate(paths, [&](int i) { return std::uint64_t{random.bits()} << 32 | i; });
  std::vector<float>& means = output<float>(paths);

  double arithmetic() const override { return 20.0 * steps * paths; }

  void verify() const override {
    for (const int i : sample(paths, 1 << 13))
      expect_near("means", i, means[i], mean_price<double>(seeds[i], steps), 5e-3);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto seeds = on.read(w.seeds);
  const auto means = on.write(w.means);
  const int steps = w.steps;
  on.measure([&] {
    parallel_for_each(on.queue, means.get_extent(),
                      [=] KERNEL(index<1> i) { means[i] = mean_price<float>(seeds[i], steps); });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 256; // Divides the paths.
#pragma omp parallel for
  for (int first = 0; first < w.paths; first += group) {
    std::uint64_t seeds[group];
    float prices[group], sums[group] = {};
    std::copy_n(&w.seeds[first], group, seeds);
    std::fill_n(prices, group, 100.0f);
    for (int step = 0; step < w.steps; ++step)
#pragma omp simd
      for (int i = 0; i < group; ++i) {
        advance(seeds[i], prices[i]);
        sums[i] += prices[i];
      }
    for (int i = 0; i < group; ++i)
      w.means[first + i] = sums[i] / w.steps;
  }
}

#endif

} // namespace benchmark::monte_carlo

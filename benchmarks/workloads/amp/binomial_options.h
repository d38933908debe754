/// \file
/// Prices American puts. Each thread folds a binomial tree in a local array.

#pragma once

#include "sides/amp.h"

namespace benchmark::binomial_options {

constexpr int steps = 16;
constexpr float rate = 0.02f, volatility = 0.3f;

struct option {
  float spot, strike, years;
};

/// What holds for every node of an option's tree.
template <class Real> struct tree {
  Real up, lowest, if_up, if_down;

  SHARED static tree of(const option& put) {
    const Real step = Real(put.years) / steps, jump = volatility * fast_math::sqrt(step);
    const Real up = fast_math::exp(jump), discount = fast_math::exp(-rate * step);
    const Real chance = (1 / discount - 1 / up) / (up - 1 / up);
    return {up, put.spot * fast_math::exp(-steps * jump), discount * chance,
            discount * (1 - chance)};
  }
};

template <class Real> SHARED Real price_of(const option& put) {
  const tree<Real> t = tree<Real>::of(put);
  Real values[steps + 1], lowest = t.lowest, spot = lowest;
  for (int k = 0; k <= steps; ++k, spot *= t.up * t.up)
    values[k] = greater<Real>(put.strike - spot, 0);
  for (int step = steps; step > 0; --step) {
    spot = lowest *= t.up;
    for (int k = 0; k < step; ++k, spot *= t.up * t.up)
      values[k] = greater<Real>(t.if_up * values[k + 1] + t.if_down * values[k], put.strike - spot);
  }
  return values[0];
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1024, 1 << 15, 3 << 20, 1 << 24); ///< A multiple of 64.
  std::vector<option> options = generate(count, [&](int) {
    return option{random.real(20, 80), random.real(10, 100), random.real(0.25f, 5)};
  });
  std::vector<float>& prices = output<float>(count);

  double arithmetic() const override { return 2.5 * steps * (steps + 1) * count; }

  void verify() const override {
    for (const int i : sample(count, 1 << 14))
      expect_near("prices", i, prices[i], price_of<double>(options[i]), 2e-3);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto options = on.read(w.options);
  const auto prices = on.write(w.prices);
  on.measure([&] {
    parallel_for_each(on.queue, prices.extent,
                      [=] KERNEL(index<1> i) { prices[i] = price_of<float>(options[i]); });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 64;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    const option* options = &w.options[first];
    // What a put pays at each height of its tree.
    float pays[2 * steps + 1][group], values[steps + 1][group], if_up[group], if_down[group];
#pragma omp simd
    for (int i = 0; i < group; ++i) {
      const tree<float> t = tree<float>::of(options[i]);
      if_up[i] = t.if_up, if_down[i] = t.if_down;
      float spot = t.lowest;
#pragma unroll
      for (int height = 0; height <= 2 * steps; ++height, spot *= t.up)
        pays[height][i] = greater(options[i].strike - spot, 0.0f);
    }
    for (int k = 0; k <= steps; ++k)
      std::copy_n(pays[2 * k], group, values[k]);
    for (int step = steps; step > 0; --step)
      for (int k = 0; k < step; ++k)
#pragma omp simd
        for (int i = 0; i < group; ++i)
          values[k][i] = greater(if_up[i] * values[k + 1][i] + if_down[i] * values[k][i],
                                 pays[steps - step + 1 + 2 * k][i]);
    std::copy_n(values[0], group, &w.prices[first]);
  }
}

#endif

} // namespace benchmark::binomial_options

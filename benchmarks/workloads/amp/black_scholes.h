/// \file
/// Prices European call and put options: a logarithm, a root and three exponentials for each.

#pragma once

#include "sides/amp.h"

namespace benchmark::black_scholes {

constexpr float rate = 0.02f, volatility = 0.3f;

/// Abramowitz and Stegun's formula 26.2.17.
SHARED float normal_cdf(float x) {
  const float t = 1.0f / (1.0f + 0.2316419f * fast_math::fabs(x));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * fast_math::exp(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

SHARED void price(float spot, float strike, float term, float& call, float& put) {
  const float deviation = volatility * fast_math::sqrt(term);
  const float d1 =
      (fast_math::log(spot / strike) + (rate + 0.5f * volatility * volatility) * term) / deviation;
  const float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - deviation);
  const float present_strike = strike * fast_math::exp(-rate * term);
  call = spot * n1 - present_strike * n2;
  put = present_strike * (1.0f - n2) - spot * (1.0f - n1);
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(10'007, 1 << 16, 1 << 22, 1 << 26);
  std::vector<float> spots = reals(count, 20, 80), strikes = reals(count, 10, 100),
                     years = reals(count, 0.25f, 10);
  std::vector<float>&calls = output<float>(count), &puts = output<float>(count);

  void verify() const override {
    const auto cdf = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
    for (const int i : sample(count)) {
      const double spot = spots[i], strike = strikes[i] * std::exp(-double{rate} * years[i]);
      const double deviation = volatility * std::sqrt(double{years[i]});
      const double d1 = std::log(spot / strike) / deviation + deviation / 2, d2 = d1 - deviation;
      // A price is the difference of two terms of this size, each from approximate functions.
      const double tolerance = 1e-5 * (spot + strike);
      expect_near("calls", i, calls[i], spot * cdf(d1) - strike * cdf(d2), tolerance);
      expect_near("puts", i, puts[i], strike * cdf(-d2) - spot * cdf(-d1), tolerance);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto spots = on.read(w.spots), strikes = on.read(w.strikes), years = on.read(w.years);
  const auto calls = on.write(w.calls), puts = on.write(w.puts);
  on.measure([&] {
    parallel_for_each(on.queue, calls.extent, [=] KERNEL(index<1> i) {
      price(spots[i], strikes[i], years[i], calls[i], puts[i]);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const float *spots = w.spots.data(), *strikes = w.strikes.data(), *years = w.years.data();
  float *calls = w.calls.data(), *puts = w.puts.data();
#pragma omp parallel for simd firstprivate(spots, strikes, years, calls, puts)
  for (int i = 0; i < w.count; ++i)
    price(spots[i], strikes[i], years[i], calls[i], puts[i]);
}

#endif

} // namespace benchmark::black_scholes

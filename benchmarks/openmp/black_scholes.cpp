#include "workloads/black_scholes.h"

#include <cmath>

namespace benchmark {
namespace {

constexpr float rate = black_scholes::rate;
constexpr float volatility = black_scholes::volatility;

float normal_cdf(float x) {
  const float t = 1.0f / (1.0f + 0.2316419f * std::fabs(x));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * std::exp(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

void price(const float* spots, const float* strikes, const float* years, float* calls, float* puts,
           int count) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    const float spot = spots[i];
    const float strike = strikes[i];
    const float term = years[i];
    const float deviation = volatility * std::sqrt(term);
    const float d1 =
        (std::log(spot / strike) + (rate + 0.5f * volatility * volatility) * term) / deviation;
    const float n1 = normal_cdf(d1);
    const float n2 = normal_cdf(d1 - deviation);
    const float present_strike = strike * std::exp(-rate * term);
    calls[i] = spot * n1 - present_strike * n2;
    puts[i] = present_strike * (1.0f - n2) - spot * (1.0f - n1);
  }
}

} // namespace

void run_openmp(black_scholes& workload, stopwatch& watch) {
  watch.measure([&] {
    price(workload.spots.data(), workload.strikes.data(), workload.years.data(),
          workload.calls.data(), workload.puts.data(), workload.count);
  });
}

} // namespace benchmark

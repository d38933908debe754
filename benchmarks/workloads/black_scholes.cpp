#include "workloads/black_scholes.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace benchmark {
namespace {

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

} // namespace

black_scholes::black_scholes(scale sizes)
    : count(size_for(sizes, 10'007, 1 << 21, 1 << 26)), calls(count), puts(count) {
  input_generator random;
  spots = random.reals(count, 20, 80);
  strikes = random.reals(count, 10, 100);
  years = random.reals(count, 0.25f, 10);
}

std::string black_scholes::size_text() const { return count_text(count); }

void black_scholes::poison_outputs() {
  std::ranges::fill(calls, float_poison);
  std::ranges::fill(puts, float_poison);
}

void black_scholes::verify() const {
  expect_all_finite("calls", calls);
  expect_all_finite("puts", puts);
  for (const int i : sample_indices(count, 1 << 18)) {
    const double spot = spots[i];
    const double present_strike = strikes[i] * std::exp(-double{rate} * years[i]);
    const double deviation = volatility * std::sqrt(double{years[i]});
    const double d1 = std::log(spot / present_strike) / deviation + deviation / 2;
    const double d2 = d1 - deviation;

    // A price is the difference of two terms of this size, each from approximate functions.
    const double tolerance = 1e-5 * (spot + present_strike);
    expect_near("calls", i, calls[i], spot * normal_cdf(d1) - present_strike * normal_cdf(d2),
                tolerance);
    expect_near("puts", i, puts[i], present_strike * normal_cdf(-d2) - spot * normal_cdf(-d1),
                tolerance);
  }
}

} // namespace benchmark

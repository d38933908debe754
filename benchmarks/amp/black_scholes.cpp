#include "workloads/black_scholes.h"

#include "amp/default_view.h"

#include <amp.h>
#include <amp_math.h>

using namespace concurrency;

namespace benchmark {
namespace {

constexpr float rate = black_scholes::rate;
constexpr float volatility = black_scholes::volatility;

float normal_cdf(float x) restrict(amp) {
  const float t = 1.0f / (1.0f + 0.2316419f * fast_math::fabs(x));
  const float series =
      t * (0.31938153f +
           t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  const float tail = 0.39894228f * fast_math::exp(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

void price(accelerator_view& view, const array_view<const float>& spots,
           const array_view<const float>& strikes, const array_view<const float>& years,
           const array_view<float>& calls, const array_view<float>& puts) {
  parallel_for_each(view, calls.extent, [=](index<1> i) restrict(amp) {
    const float spot = spots[i];
    const float strike = strikes[i];
    const float term = years[i];
    const float deviation = volatility * fast_math::sqrt(term);
    const float d1 =
        (fast_math::log(spot / strike) + (rate + 0.5f * volatility * volatility) * term) /
        deviation;
    const float n1 = normal_cdf(d1);
    const float n2 = normal_cdf(d1 - deviation);
    const float present_strike = strike * fast_math::exp(-rate * term);
    calls[i] = spot * n1 - present_strike * n2;
    puts[i] = present_strike * (1.0f - n2) - spot * (1.0f - n1);
  });
}

} // namespace

void run_amp(black_scholes& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float> spots(workload.count, workload.spots);
  const array_view<const float> strikes(workload.count, workload.strikes);
  const array_view<const float> years(workload.count, workload.years);
  const array_view<float> calls(workload.count, workload.calls);
  const array_view<float> puts(workload.count, workload.puts);

  watch.measure([&] {
    price(view, spots, strikes, years, calls, puts);
    view.wait();
  });
  calls.synchronize();
  puts.synchronize();
}

} // namespace benchmark

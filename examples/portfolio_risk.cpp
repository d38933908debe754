// The risk of a loan book, by simulation. Each scenario draws an economy and each borrower's luck,
// as in the one-factor model of bank regulation. The algorithms then find the losses' distribution
// without bringing the scenarios to the host.
//
//   hcc -std=c++amp -O2 portfolio_risk.cpp -o portfolio_risk
#include <amp.h>
#include <hcamp_algorithms.h>

#include <cmath>
#include <cstdio>
#include <vector>

using concurrency::array;
using concurrency::array_view;

constexpr int scenarios = 20000;
constexpr int loans = 100;
// A borrower fails if a standard normal value is below this, which happens in 2.275% of cases.
constexpr float threshold = -2;
constexpr double chance_of_failure = 0.02275;
// How much of that value comes from the economy, and how much from luck.
constexpr float economy_weight = 0.6f;
constexpr float luck_weight = 0.8f;

array<float> simulate_losses(const array_view<const float>& amounts) {
  array<float> losses(scenarios);
  parallel_for_each(losses.extent, [=, &losses](concurrency::index<1> scenario) restrict(amp) {
    hcamp::philox random(2024, scenario[0]);
    const float economy = random.normal();
    float loss = 0;
    for (int loan = 0; loan < loans; ++loan)
      if (economy_weight * economy + luck_weight * random.normal() < threshold)
        loss += amounts[loan];
    losses[scenario] = loss;
  });
  return losses;
}

int main() {
  std::vector<float> book(loans);
  double lent = 0;
  for (int loan = 0; loan < loans; ++loan)
    lent += book[loan] = static_cast<float>(50 + loan);
  array<float> losses = simulate_losses(array_view<const float>(book));

  const float mean = hcamp::reduce(losses) / scenarios;
  const hcamp::located<float> worst = hcamp::max_element(losses);
  std::printf("lent %.0f, expected loss %.1f, worst loss %.0f in scenario %d\n", lent, mean,
              worst.value, worst.position);

  constexpr int bands = 10;
  const float band = static_cast<float>(lent / bands);
  array<int> counts(bands);
  hcamp::histogram(losses, counts, [=](float loss) restrict(amp) { return loss / band; });
  const std::vector<int> found = counts;
  for (int i = 0; i < bands; ++i)
    std::printf("%3d%% to %3d%% lost: %5d scenarios\n", 10 * i, 10 * i + 10, found[i]);

  hcamp::sort(losses, hcamp::descending());
  constexpr int tail = scenarios / 100;
  const array_view<const float> worst_percent = losses.section(0, tail);
  const float at_risk = worst_percent[tail - 1];
  const float shortfall = hcamp::reduce(worst_percent) / tail;
  std::printf("at 99%%: value at risk %.0f, expected shortfall %.0f\n", at_risk, shortfall);

  const bool is_plausible = std::abs(mean / (chance_of_failure * lent) - 1) < 0.05 &&
                            worst_percent[0] == worst.value && mean < at_risk &&
                            at_risk < shortfall && shortfall < worst.value;
  return is_plausible ? 0 : 1;
}

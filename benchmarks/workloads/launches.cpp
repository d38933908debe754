#include "workloads/launches.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

launch_series::launch_series(scale sizes)
    : launches(size_for(sizes, 37, 1000, 1000)), counters(threads) {}

std::string launch_series::size_text() const { return count_text(threads) + " threads"; }

void launch_series::poison_outputs() { std::ranges::fill(counters, -1); }

void launch_series::verify() const {
  for (int i = 0; i < threads; ++i)
    expect_equal("counters", i, counters[i], launches);
}

} // namespace benchmark

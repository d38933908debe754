/// \file
/// Many launches of a tiny kernel; the table shows the time for one. The first launch sets each
/// counter to 1 and every later one adds 1, so the check notices a launch that is lost.

#pragma once

#include "sides/call.h"

namespace benchmark::launch_series {

constexpr int threads = 256;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int launches = pick(37, 1000, 1000, 1000);
  std::vector<int>& counters = output<int>(threads);

  int operations() const override { return launches; }

  void verify() const override {
    expect_all("counters", counters, std::vector<int>(threads, launches));
  }
};

#if defined(BENCHMARK_KERNELS)

inline void count_launch(device& on, const array_view<int>& counters, int launch) {
  parallel_for_each(on.queue, counters.get_extent(),
                    [=] KERNEL(index<1> i) { counters[i] = launch == 0 ? 1 : counters[i] + 1; });
}

#endif

} // namespace benchmark::launch_series

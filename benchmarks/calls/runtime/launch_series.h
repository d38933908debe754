/// \file
/// Many launches of a tiny kernel; the table shows the time for one. The first launch sets each
/// counter to 1 and every later one adds 1, so the check notices a launch that is lost.

#pragma once

#include "sides/call.h"

namespace benchmark::launch_series {

constexpr int threads = 256;

struct workload : basic_workload {
  explicit workload(scale size, int timed_launches = 1000)
      : basic_workload(size), launches(size == scale::quick ? 37 : timed_launches) {}

  int launches;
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

template <class Step> void measure_series(workload& w, device& on, Step after_each) {
  const auto counters = on.write(w.counters);
  on.measure([&] {
    for (int launch = 0; launch < w.launches; ++launch) {
      count_launch(on, counters, launch);
      after_each();
    }
  });
}

#elif defined(_OPENMP)

inline void count_launch(workload& w, int launch) {
  int* counters = w.counters.data();
#pragma omp parallel for simd firstprivate(counters, launch)
  for (int i = 0; i < threads; ++i)
    counters[i] = launch == 0 ? 1 : counters[i] + 1;
}

/// A parallel region ends with a wait, so this is the twin of any series.
inline void run_openmp(workload& w) {
  for (int launch = 0; launch < w.launches; ++launch)
    count_launch(w, launch);
}

#endif

} // namespace benchmark::launch_series

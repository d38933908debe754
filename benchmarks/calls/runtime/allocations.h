/// \file
/// Again and again: allocate scratch memory of one of twelve sizes, use it in one tiny launch, and
/// free it. The CUDA twins allocate in the stream's order, from a pool that keeps what it is given.

#pragma once

#include "calls/runtime/launch_series.h"

#if defined(__HCC__) && defined(BENCHMARK_HC)
#include <hc_am.hpp>
#endif

namespace benchmark::scratch_series {

/// Not a launch_series::workload, whose twin allocates nothing.
struct workload : basic_workload {
  using basic_workload::basic_workload;
  int cycles = pick(13, 240, 240, 240), shortest = pick(256, 256, 4096, 16'384);
  std::vector<int>& counters = output<int>(launch_series::threads);

  int length(int cycle) const { return shortest << cycle * 5 % 12; }
  int operations() const override { return cycles; }

  void verify() const override {
    expect_all("counters", counters, std::vector<int>(counters.size(), cycles));
  }
};

#if defined(BENCHMARK_KERNELS)

/// `scratch` is a view or a pointer.
template <class Scratch>
void count_launch(device& on, const array_view<int>& counters, const Scratch& scratch, int cycle) {
  parallel_for_each(on.queue, counters.get_extent(), [=] KERNEL(index<1> i) {
    scratch[i[0]] = counters[i] = cycle == 0 ? 1 : counters[i] + 1;
  });
}

#endif
#if defined(__CUDACC__)

inline void measure_pool(workload& w, device& on, bool waits) {
  int ordinal = 0;
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept_bytes = UINT64_MAX;
  check(cudaGetDevice(&ordinal));
  check(cudaDeviceGetDefaultMemPool(&pool, ordinal));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  const auto counters = on.write(w.counters);
  on.measure([&] {
    for (int cycle = 0; cycle < w.cycles; ++cycle) {
      int* scratch = nullptr;
      check(cudaMallocAsync(&scratch, w.length(cycle) * sizeof(int), on.queue));
      count_launch(on, counters, scratch, cycle);
      check(cudaFreeAsync(scratch, on.queue));
      if (waits)
        on.wait();
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  for (int cycle = 0; cycle < w.cycles; ++cycle) {
    const auto owner = std::make_unique_for_overwrite<int[]>(w.length(cycle));
    int *scratch = owner.get(), *counters = w.counters.data();
#pragma omp parallel for simd firstprivate(scratch, counters, cycle)
    for (int i = 0; i < launch_series::threads; ++i)
      scratch[i] = counters[i] = cycle == 0 ? 1 : counters[i] + 1;
  }
}

#endif

} // namespace benchmark::scratch_series

namespace benchmark::array_lifetime {

struct workload : scratch_series::workload {
  using scratch_series::workload::workload;
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto counters = on.write(w.counters);
  on.measure([&] {
    for (int cycle = 0; cycle < w.cycles; ++cycle) {
      dialect::array<int> scratch(w.length(cycle), on.queue);
      scratch_series::count_launch(on, counters, array_view<int>(scratch), cycle);
    }
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) { measure_pool(w, on, false); }

#endif

} // namespace benchmark::array_lifetime

/// am_free waits for the accelerator, as cudaFree does. So does the twin.
namespace benchmark::am_alloc {

struct workload : scratch_series::workload {
  using scratch_series::workload::workload;
};

#if defined(__HCC__) && defined(BENCHMARK_HC)

inline void run_kernels(workload& w, device& on) {
  const auto counters = on.write(w.counters);
  const hc::accelerator owner = on.queue.get_accelerator();
  on.measure([&] {
    for (int cycle = 0; cycle < w.cycles; ++cycle) {
      int* const scratch = hc::am_alloc(w.length(cycle) * sizeof(int), owner, 0);
      scratch_series::count_launch(on, counters, scratch, cycle);
      hc::am_free(scratch);
    }
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) { measure_pool(w, on, true); }

#endif

} // namespace benchmark::am_alloc

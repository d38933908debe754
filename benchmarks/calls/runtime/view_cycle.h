/// \file
/// Again and again: new views of two host vectors, one launch, and `synchronize`. The CUDA twin
/// allocates once, outside the loop.

#pragma once

#include "sides/call.h"

namespace benchmark::view_cycle {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1001, 4096, 1 << 23, 1 << 23), cycles = pick(7, 200, 3, 3);
  std::vector<int> steps = integers(count, 0, 1000);
  std::vector<int>& sums = output<int>(count);

  int operations() const override { return cycles; }

  void verify() const override {
    expect_all("sums", sums, generate(count, [&](int i) { return cycles * steps[i]; }));
  }
};

#if defined(BENCHMARK_KERNELS)

inline void add(device& on, const array_view<const int>& steps, const array_view<int>& sums,
                int cycle) {
  parallel_for_each(on.queue, sums.get_extent(),
                    [=] KERNEL(index<1> i) { sums[i] = (cycle == 0 ? 0 : sums[i]) + steps[i]; });
}

#endif
#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  on.count_bytes(2 * sizeof(int) * w.count);
  on.measure([&] {
    for (int cycle = 0; cycle < w.cycles; ++cycle) {
      const array_view<const int> steps(w.count, w.steps);
      const array_view<int> sums(w.count, w.sums);
      add(on, steps, sums, cycle);
      sums.synchronize();
    }
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const auto steps = on.scratch<int>(w.count), sums = on.scratch<int>(w.count);
  const std::size_t bytes = sizeof(int) * w.count;
  on.measure([&] {
    for (int cycle = 0; cycle < w.cycles; ++cycle) {
      check(cudaMemcpy(steps.data, w.steps.data(), bytes, cudaMemcpyHostToDevice));
      check(cudaMemcpy(sums.data, w.sums.data(), bytes, cudaMemcpyHostToDevice));
      add(on, steps, sums, cycle);
      check(cudaMemcpy(w.sums.data(), sums.data, bytes, cudaMemcpyDeviceToHost));
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const int count = w.count, *steps = w.steps.data();
  int* sums = w.sums.data();
  for (int cycle = 0; cycle < w.cycles; ++cycle) {
#pragma omp parallel for simd firstprivate(steps, sums, cycle)
    for (int i = 0; i < count; ++i)
      sums[i] = (cycle == 0 ? 0 : sums[i]) + steps[i];
  }
}

#endif

} // namespace benchmark::view_cycle

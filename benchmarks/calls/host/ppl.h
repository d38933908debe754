/// \file
/// PPL's loops, algorithms and tasks, which come with C++ AMP.

#pragma once

#include "sides/call.h"

#include <numeric>

#if defined(__HCC__) && !defined(BENCHMARK_HC)
#define BENCHMARK_PPL
#include <ppl.h>
#include <ppltasks.h>
#elif defined(_OPENMP)
#include <parallel/algorithm>
#endif

namespace benchmark::ppl_for {

inline unsigned scrambled(unsigned word, int rounds) {
  for (int round = 0; round < rounds; ++round)
    word = (word ^ word >> 15) + (word << 7);
  return word;
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1001, 1 << 17, 1 << 23, 1 << 23);
  std::vector<unsigned> in = words(count);
  std::vector<unsigned>& out = output<unsigned>(count);

  void verify() const override {
    for (const int i : sample(count))
      expect_equal("out", i, out[i], scrambled(in[i], 4));
  }
};

#if defined(BENCHMARK_PPL)

inline void run_kernels(workload& w, device& on) {
  const unsigned* in = w.in.data();
  unsigned* out = w.out.data();
  on.count_bytes(2 * sizeof(unsigned) * w.count);
  on.measure(
      [&] { concurrency::parallel_for(0, w.count, [=](int i) { out[i] = scrambled(in[i], 4); }); });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const int count = w.count;
  const unsigned* in = w.in.data();
  unsigned* out = w.out.data();
#pragma omp parallel for simd firstprivate(in, out)
  for (int i = 0; i < count; ++i)
    out[i] = scrambled(in[i], 4);
}

#endif

} // namespace benchmark::ppl_for

namespace benchmark::ppl_reduce {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1001, 1 << 18, 1 << 24, 1 << 24);
  std::vector<unsigned> in = words(count);
  std::vector<unsigned>& sum = output<unsigned>(1);

  void verify() const override {
    expect_equal("sum", 0, sum[0], std::accumulate(in.begin(), in.end(), 0U));
  }
};

#if defined(BENCHMARK_PPL)

inline void run_kernels(workload& w, device& on) {
  on.count_bytes(sizeof(unsigned) * w.count);
  on.measure([&] { w.sum[0] = concurrency::parallel_reduce(w.in.begin(), w.in.end(), 0U); });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const int count = w.count;
  const unsigned* in = w.in.data();
  unsigned sum = 0;
#pragma omp parallel for simd firstprivate(in) reduction(+ : sum)
  for (int i = 0; i < count; ++i)
    sum += in[i];
  w.sum[0] = sum;
}

#endif

} // namespace benchmark::ppl_reduce

namespace benchmark::ppl_sort {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(1001, 1 << 15, 1 << 21, 1 << 21);
  std::vector<unsigned> in = words(count);
  std::vector<unsigned>& keys = output<unsigned>(count);

  void verify() const override {
    std::vector<unsigned> expected = in;
    std::sort(expected.begin(), expected.end());
    expect_all("keys", keys, expected);
  }
};

#if defined(BENCHMARK_PPL)

inline void run_kernels(workload& w, device& on) {
  on.count_bytes(sizeof(unsigned) * w.count);
  on.measure([&] {
    concurrency::parallel_sort(w.keys.begin(), std::copy(w.in.begin(), w.in.end(), w.keys.begin()));
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  __gnu_parallel::sort(w.keys.begin(), std::copy(w.in.begin(), w.in.end(), w.keys.begin()));
}

#endif

} // namespace benchmark::ppl_sort

/// Independent tasks, each of which runs for 0.1 ms or for several.
namespace benchmark::ppl_tasks {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int tasks = 16, rounds = pick(101, 1 << 17, 1 << 21, 1 << 21);
  std::vector<unsigned> in = words(tasks);
  std::vector<unsigned>& out = output<unsigned>(tasks);

  void run_task(int task) { out[task] = ppl_for::scrambled(in[task], rounds); }

  void verify() const override {
    expect_all("out", out,
               generate(tasks, [&](int task) { return ppl_for::scrambled(in[task], rounds); }));
  }
};

#if defined(BENCHMARK_PPL)

inline void run_kernels(workload& w, device& on) {
  on.measure([&] {
    std::vector<concurrency::task<void>> started;
    started.reserve(w.tasks);
    for (int task = 0; task < w.tasks; ++task)
      started.push_back(concurrency::create_task([&w, task] { w.run_task(task); }));
    for (const concurrency::task<void>& each : started)
      each.wait();
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel
#pragma omp single
  for (int task = 0; task < w.tasks; ++task) {
#pragma omp task
    w.run_task(task);
  }
}

#endif

} // namespace benchmark::ppl_tasks

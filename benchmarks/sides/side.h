/// \file
/// Several compilers read each workload, and this file gives each its part:
///  - hcc and nvcc take `run_kernels`, under BENCHMARK_KERNELS;
///  - Clang with -fopenmp takes `run_openmp`;
///  - plain Clang takes the inputs and the check.
///
/// Each side defines `enlist`, `fast_math`, and SHARED for arithmetic that all sides may call.
/// Those with kernels also define `device`, and KERNEL, which marks a lambda in the compiler's own
/// way.

#pragma once

#include "harness/catalogue.h"
#include "workloads/workload.h"

#if defined(__HCC__)
#include "sides/hcamp.h"
#elif defined(__CUDACC__)
#include "sides/cuda.h"
#else
#include "sides/host.h"
#endif

/// Puts this compiler's part of the workload in namespace `name` into the catalogue.
#define BENCHMARK_ENLIST(name, kind) BENCHMARK_ENLIST_AS(name, kind, #name)
#define BENCHMARK_ENLIST_AS(name, kind, ...)                                                       \
  namespace benchmark::name {                                                                      \
  const bool is_enlisted = [] {                                                                    \
    for (const char* row : {__VA_ARGS__})                                                          \
      enlist<workload, category::kind>(row);                                                       \
    return true;                                                                                   \
  }();                                                                                             \
  }

namespace benchmark {

template <class T> SHARED T lesser(T a, T b) { return b < a ? b : a; }
template <class T> SHARED T greater(T a, T b) { return a < b ? b : a; }
SHARED int clamped(int i, int count) { return lesser(greater(i, 0), count - 1); }
SHARED int pieces_of(int count, int piece) { return (count + piece - 1) / piece; }
SHARED float channel(unsigned pixel, int shift) { return static_cast<int>(pixel >> shift & 0xff); }

#ifdef BENCHMARK_KERNELS
template <class Workload, category Kind> static void enlist(const char* name) {
  if constexpr (Kind != category::call || requires(Workload& w, device& on) { run_kernels(w, on); })
    add_runner<Workload>(name, this_side, [](Workload& w, const target& where, stopwatch& watch) {
      device on(where, watch);
      run_kernels(w, on);
    });
}

/// Work in place starts with this, so that every run has the same result.
template <class T, int Rank>
void assign(device& on, const array_view<const T, Rank>& from, const array_view<T, Rank>& to) {
  parallel_for_each(on.queue, to.get_extent(), [=] KERNEL(index<Rank> i) { to[i] = from[i]; });
}

template <class T, int Rank> void fill(device& on, const array_view<T, Rank>& to, T value) {
  parallel_for_each(on.queue, to.get_extent(), [=] KERNEL(index<Rank> i) { to[i] = value; });
}
#endif

} // namespace benchmark

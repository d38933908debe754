/// \file
/// What the rows of algorithms share. The CUDA twin is Thrust. The OpenMP twin is the faster of
/// `run_openmp`, which uses par_unseq on oneTBB, and libstdc++'s parallel mode.

#pragma once

#include "sides/call.h"

#if defined(__HCC__)
#include <hcamp_algorithms.h>
#elif defined(__CUDACC__)
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#elif defined(_OPENMP)
#include <execution>
#include <parallel/algorithm>
#include <parallel/numeric>
#endif

#if defined(_OPENMP)
#define BENCHMARK_ENLIST_WITH_GNU_PARALLEL(name)                                                   \
  BENCHMARK_ENLIST_CALL(name)                                                                      \
  namespace benchmark::name {                                                                      \
  const bool has_second_twin = enlist_gnu_parallel<workload>(#name, #name "_hc");                  \
  }
#else
#define BENCHMARK_ENLIST_WITH_GNU_PARALLEL BENCHMARK_ENLIST_CALL
#endif

namespace benchmark {

struct algorithm_workload : basic_workload {
  explicit algorithm_workload(scale size, int large = 1 << 24, int gpu = 1 << 26)
      : basic_workload(size), count(pick(20'011, 1 << 17, large, gpu)) {}

  int count;
};

#if defined(__CUDACC__)

/// Keeps Thrust's temporary storage between calls, which spares it cudaMalloc and cudaFree.
class kept_storage {
public:
  using value_type = char;

  explicit kept_storage(device& on) : on(on) {}

  char* allocate(std::size_t bytes) {
    if (next == blocks.size() || blocks[next].second < bytes)
      blocks.insert(blocks.begin() + next, {on.scratch<char>(static_cast<int>(bytes)).data, bytes});
    return blocks[next++].first;
  }

  void deallocate(char*, std::size_t) { --next; }

  auto policy() { return thrust::cuda::par_nosync(*this); }

private:
  device& on;
  std::vector<std::pair<char*, std::size_t>> blocks;
  std::size_t next = 0;
};

#elif defined(_OPENMP)

using std::execution::par_unseq;

template <class Workload> bool enlist_gnu_parallel(const char* amp_row, const char* hc_row) {
  for (const char* row : {amp_row, hc_row})
    add_plain_runner(row, side::openmp, [](basic_workload& w, const target&, stopwatch& watch) {
      watch.measure([&] { run_gnu_parallel(static_cast<Workload&>(w)); });
    });
  return true;
}

#endif

} // namespace benchmark

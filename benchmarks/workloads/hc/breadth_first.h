/// \file
/// The distance of each node of a random graph from the first. Threads claim nodes and queue them
/// with atomics, and the host reads the length of the queue after each level.

#pragma once

#include "sides/hc.h"

#include <atomic>

namespace benchmark::breadth_first {

constexpr int unreached = -1;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int nodes = pick(3001, 1 << 15, 1 << 21, 1 << 22);
  std::vector<int> starts = generate(
      nodes + 1, [&, end = 0](int i) mutable { return i == 0 ? 0 : end += 2 + random.below(5); });
  std::vector<int> targets = integers(starts.back(), 0, nodes - 1), expected = search(), queue;
  std::vector<int>& levels = output<int>(nodes);

  std::vector<int> search() const {
    std::vector<int> found(nodes, unreached), order = {0};
    found[0] = 0;
    for (std::size_t i = 0; i < order.size(); ++i)
      for (int edge = starts[order[i]]; edge < starts[order[i] + 1]; ++edge)
        if (found[targets[edge]] == unreached) {
          found[targets[edge]] = found[order[i]] + 1;
          order.push_back(targets[edge]);
        }
    return found;
  }

  void verify() const override { expect_all("levels", levels, expected); }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto starts = on.read(w.starts), targets = on.read(w.targets);
  const auto levels = on.write(w.levels), queue = on.scratch<int>(w.nodes),
             tail = on.scratch<int>(1);
  on.measure([&] {
    parallel_for_each(on.queue, levels.get_extent(), [=] KERNEL(index<1> node) {
      levels[node] = node[0] == 0 ? 0 : unreached;
      if (node[0] == 0) {
        queue[0] = 0;
        tail[0] = 1;
      }
    });
    for (int level = 1, begin = 0, end = 1; begin < end; ++level, begin = end, end = on.fetch(tail))
      parallel_for_each(on.queue, extent<1>(end - begin), [=] KERNEL(index<1> i) {
        const int node = queue[begin + i[0]];
        for (int edge = starts[node]; edge < starts[node + 1]; ++edge) {
          int before = unreached;
          if (atomic_compare_exchange(&levels[targets[edge]], &before, level))
            queue[atomic_fetch_add(&tail[0], 1)] = targets[edge];
        }
      });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  std::fill(w.levels.begin(), w.levels.end(), unreached);
  w.queue.resize(w.nodes);
  w.levels[0] = w.queue[0] = 0;
  std::atomic<int> tail = 1;
  for (int level = 1, begin = 0, end = 1; begin < end; ++level, begin = end, end = tail) {
#pragma omp parallel
    {
      std::vector<int> found;
#pragma omp for nowait
      for (int i = begin; i < end; ++i)
        for (int edge = w.starts[w.queue[i]], last = w.starts[w.queue[i] + 1]; edge < last;
             ++edge) {
          const std::atomic_ref<int> mark(w.levels[w.targets[edge]]);
          int before = mark.load(std::memory_order_relaxed);
          if (before == unreached && mark.compare_exchange_strong(before, level))
            found.push_back(w.targets[edge]);
        }
      std::copy(found.begin(), found.end(), w.queue.begin() + tail.fetch_add(found.size()));
    }
  }
}

#endif

} // namespace benchmark::breadth_first

/// \file
/// Looks keys up in a B+ tree whose nodes are unevenly full. A tile takes one key down the tree,
/// each thread tests one slot of a node, and they pass the next node through global memory.

#pragma once

#include "sides/hc.h"

namespace benchmark::tree_lookup {

constexpr int slots = 64, unused = std::numeric_limits<int>::max(), absent = -1;

struct node {
  int keys[slots + 1]; ///< The least key under each link, and then `unused`.
  int links[slots];    ///< To nodes, or from a leaf to records.
};

struct workload : basic_workload {
  explicit workload(scale size) : basic_workload(size) {
    std::vector<int> least = keys, links = generate(count, [](int i) { return i; });
    for (; links.size() > 1; ++levels)
      add_level(least, links);
    root = links[0];
  }

  int count = pick(5000, 80'000, 4'000'000, 8'000'000),
      lookups = pick(301, 10'000, 200'000, 2'000'000), levels = 0, root;
  /// They rise from 0, and every other number is one.
  std::vector<int> keys = generate(count, [&](int i) { return i ? 2 * i + random.below(2) : 0; });
  std::vector<int> records = integers(count, 0, 1 << 30), wanted = integers(lookups, 0, 2 * count);
  std::vector<node> nodes;
  std::vector<int>& answers = output<int>(lookups);

  /// Puts the entries into new nodes, and replaces them with one entry for each of those.
  void add_level(std::vector<int>& least, std::vector<int>& links) {
    int made = 0;
    for (int first = 0, end = static_cast<int>(links.size()); first < end; ++made) {
      const int used = std::min(end - first, slots / 2 + random.below(slots / 2 + 1));
      node& added = nodes.emplace_back();
      std::fill(std::copy_n(&least[first], used, added.keys), std::end(added.keys), unused);
      std::copy_n(&links[first], used, added.links);
      least[made] = least[first];
      links[made] = static_cast<int>(nodes.size()) - 1;
      first += used;
    }
    links.resize(made);
  }

  void verify() const override {
    for (const int i : sample(lookups)) {
      const auto [first, end] = std::equal_range(keys.begin(), keys.end(), wanted[i]);
      expect_equal("answers", i, answers[i], first == end ? absent : records[first - keys.begin()]);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int levels = w.levels;
  const auto nodes = on.read(w.nodes);
  const auto records = on.read(w.records), wanted = on.read(w.wanted);
  const auto current = on.scratch<int>(w.lookups), next = on.scratch<int>(w.lookups);
  const auto answers = on.write(w.answers);
  const auto threads = extent<1>(w.lookups * slots).tile(slots);
  on.measure([&] {
    fill(on, current, w.root);
    fill(on, answers, absent);
    parallel_for_each(on.queue, threads, [=] KERNEL(tiled_index<1> t) {
      const int lookup = t.tile[0], slot = t.local[0];
      for (int level = 1; level < levels; ++level) {
        const node& inner = nodes[current[lookup]];
        if (inner.keys[slot] <= wanted[lookup] && wanted[lookup] < inner.keys[slot + 1])
          next[lookup] = inner.links[slot];
        t.barrier.wait();
        if (slot == 0)
          current[lookup] = next[lookup];
        t.barrier.wait();
      }
      const node& leaf = nodes[current[lookup]];
      if (leaf.keys[slot] == wanted[lookup])
        answers[lookup] = records[leaf.links[slot]];
    });
  });
}

#elif defined(_OPENMP)

/// The last slot whose key is at most `key`.
inline int slot_of(const node& in, int key) {
  int count = 0;
#pragma omp simd reduction(+ : count)
  for (int slot = 0; slot < slots; ++slot)
    count += in.keys[slot] <= key;
  return count - 1;
}

/// A group of lookups goes down together, so that their cache misses overlap.
inline void run_openmp(workload& w) {
  constexpr int group = 64;
#pragma omp parallel for
  for (int first = 0; first < w.lookups; first += group) {
    const int count = std::min(group, w.lookups - first), *wanted = &w.wanted[first];
    const node* nodes = w.nodes.data();
    int links[group], found[group];
    std::fill_n(links, group, w.root);
    for (int level = 0; level < w.levels; ++level)
      for (int i = 0; i < count; ++i) {
        const node& in = nodes[links[i]];
        const int slot = slot_of(in, wanted[i]);
        links[i] = in.links[slot];
        found[i] = in.keys[slot];
      }
#pragma omp simd
    for (int i = 0; i < count; ++i)
      w.answers[first + i] = found[i] == wanted[i] ? w.records[links[i]] : absent;
  }
}

#endif

} // namespace benchmark::tree_lookup

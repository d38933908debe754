/// \file
/// Counts pairs of stars by their dot product. A search finds each pair's bin, and a tile counts
/// in its own memory. Whole coordinates keep the products exact.

#pragma once

#include "sides/hc.h"

namespace benchmark::angular_correlation {

constexpr int tile_size = 256, bin_count = 16, reach = 64, greatest_dot = 3 * reach * reach;

struct star {
  float x, y, z;
};

SHARED float dot(const star& a, const star& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct workload : basic_workload {
  using basic_workload::basic_workload;
  std::vector<star> scatter(int amount) {
    const auto any = [&] { return float(random.below(2 * reach + 1) - reach); };
    return generate(amount, [&](int) { return star{any(), any(), any()}; });
  }
  std::vector<unsigned> count_pairs() const {
    std::vector<unsigned> by_dot(2 * greatest_dot + 1), by_bin(bin_count);
    for (const star& a : seen)
      for (const star& b : others)
        ++by_dot[int(dot(a, b)) + greatest_dot];
    for (int i = 0; i <= 2 * greatest_dot; ++i)
      by_bin[std::upper_bound(limits.begin(), limits.end(), i - greatest_dot) - limits.begin() -
             1] += by_dot[i];
    return by_bin;
  }

  int count = pick(5 * tile_size, 1 << 13, 1 << 22, 1 << 22);
  std::vector<star> seen = scatter(count), others = scatter(pick(19, 128, 6, 64));
  /// Where each bin starts.
  std::vector<float> limits = generate(
      bin_count, [](int bin) -> float { return bin == 0 ? -greatest_dot : 30 * bin * bin - 3000; });
  std::vector<unsigned> expected = count_pairs();
  std::vector<unsigned>& bins = output<unsigned>(bin_count);

  double arithmetic() const override { return 8.0 * count * others.size(); }

  void verify() const override { expect_all("bins", bins, expected); }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto seen = on.read(w.seen), others = on.read(w.others);
  const auto limits = on.read(w.limits);
  const auto bins = on.write(w.bins);
  on.measure([&] {
    fill(on, bins, 0U);
    parallel_for_each(on.queue, seen.get_extent().tile(tile_size), [=] KERNEL(tiled_index<1> t) {
      tile_static unsigned counts[bin_count];
      const int own = t.local[0];
      if (own < bin_count)
        counts[own] = 0;
      t.barrier.wait();
      for (int k = 0; k < others.get_extent()[0]; ++k) {
        const float product = dot(seen[t.global], others[k]);
        int low = 0, high = bin_count;
        while (high > low + 1) {
          const int middle = (low + high) / 2;
          if (product >= limits[middle])
            low = middle;
          else
            high = middle;
        }
        atomic_fetch_add(&counts[low], 1U);
      }
      t.barrier.wait();
      if (own < bin_count)
        atomic_fetch_add(&bins[own], counts[own]);
    });
  });
}

#elif defined(_OPENMP)

/// With so few bins, vectors that count the pairs beyond each limit beat a search.
inline void run_openmp(workload& w) {
  unsigned beyond[bin_count + 1] = {};
#pragma omp parallel for reduction(+ : beyond)
  for (int first = 0; first < w.count; first += tile_size) {
    const star* seen = &w.seen[first];
    for (const star other : w.others) {
      float products[tile_size];
#pragma omp simd
      for (int i = 0; i < tile_size; ++i)
        products[i] = dot(seen[i], other);
      for (int bin = 0; bin < bin_count; ++bin) {
        const float limit = w.limits[bin];
        unsigned pairs = 0;
#pragma omp simd reduction(+ : pairs)
        for (int i = 0; i < tile_size; ++i)
          pairs += products[i] >= limit;
        beyond[bin] += pairs;
      }
    }
  }
  for (int bin = 0; bin < bin_count; ++bin)
    w.bins[bin] = beyond[bin] - beyond[bin + 1];
}

#endif

} // namespace benchmark::angular_correlation

/// \file
/// The nearest few sites of each place, by insertion into a local array. Coordinates have 16 bits.

#pragma once

#include "sides/hc.h"

namespace benchmark::nearest_neighbours {

constexpr int kept = 8, farthest = std::numeric_limits<int>::max();

struct place {
  short x, y;
};

/// Orders by distance, and holds the site's number in its last bits.
SHARED int rank_of(place from, place site, int number) {
  const int dx = from.x - site.x, dy = from.y - site.y;
  return (dx * dx + dy * dy) * 64 + number;
}

struct workload : basic_workload {
  using basic_workload::basic_workload;
  std::vector<place> scatter(int amount) {
    return generate(
        amount, [&](int) { return place{short(random.below(2048)), short(random.below(2048))}; });
  }

  int count = pick(1024, 1 << 15, 11 << 17, 1 << 23), site_count = 32;
  std::vector<place> places = scatter(count), sites = scatter(site_count);
  std::vector<int>& nearest = output<int>(count * kept);

  double arithmetic() const override { return 6.0 * site_count * count; }

  void verify() const override {
    for (const int i : sample(count, 1 << 14)) {
      std::vector<int> ranks =
          generate(site_count, [&](int s) { return rank_of(places[i], sites[s], s); });
      std::sort(ranks.begin(), ranks.end());
      for (int k = 0; k < kept; ++k)
        expect_equal("nearest", i * kept + k, nearest[i * kept + k], ranks[k] % 64);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto places = on.read(w.places), sites = on.read(w.sites);
  const auto nearest = on.write(w.nearest, w.count, kept);
  const int site_count = w.site_count;
  on.measure([&] {
    parallel_for_each(on.queue, places.get_extent(), [=] KERNEL(index<1> i) {
      int best[kept];
      for (int k = 0; k < kept; ++k)
        best[k] = farthest;
      for (int s = 0; s < site_count; ++s) {
        const int rank = rank_of(places[i], sites[s], s);
        if (rank > best[kept - 1])
          continue;
        int k = kept - 1;
        for (; k > 0 && best[k - 1] > rank; --k)
          best[k] = best[k - 1];
        best[k] = rank;
      }
      for (int k = 0; k < kept; ++k)
        nearest(i[0], k) = best[k] % 64;
    });
  });
}

#elif defined(_OPENMP)

/// Inserts without branches, for a group of places at once.
inline void run_openmp(workload& w) {
  constexpr int group = 32;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    const place* places = &w.places[first];
    int best[kept][group];
    for (auto& ranks : best)
      std::fill_n(ranks, group, farthest);
    for (int s = 0; s < w.site_count; ++s) {
      const place site = w.sites[s];
#pragma omp simd
      for (int i = 0; i < group; ++i) {
        int rank = rank_of({places[i].x, places[i].y}, site, s);
#pragma unroll
        for (int k = 0; k < kept; ++k) {
          const int held = best[k][i];
          best[k][i] = lesser(held, rank);
          rank = greater(held, rank);
        }
      }
    }
    for (int i = 0; i < group; ++i)
      for (int k = 0; k < kept; ++k)
        w.nearest[(first + i) * kept + k] = best[k][i] & 63;
  }
}

#endif

} // namespace benchmark::nearest_neighbours

/// \file
/// Lists, in any order, the places of the values above a limit. A ballot ranks a wavefront's
/// threads, and one of them reserves room for all with an atomic addition.

#pragma once

#include "sides/hc.h"

#include <atomic>

namespace benchmark::compaction {

constexpr int tile_size = 256; ///< Divides the count.
constexpr float limit = 0.7f;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(11 * tile_size, 1 << 18, 10 << 20, 1 << 25);
  std::vector<float> values = reals(count, 0, 1);
  std::vector<int>&places = output<int>(count), &length = output<int>(1);

  void verify() const override {
    const int expected =
        std::count_if(values.begin(), values.end(), [](float value) { return value > limit; });
    expect_equal("length", 0, length[0], expected);
    std::vector<bool> is_listed(count);
    for (int i = 0; i < expected; ++i) {
      expect_between("places", i, places[i], 0, count - 1);
      expect_equal("rightness of places", i, values[places[i]] > limit && !is_listed[places[i]],
                   true);
      is_listed[places[i]] = true;
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto values = on.read(w.values);
  const auto places = on.write(w.places), length = on.write(w.length);
  on.measure([&] {
    fill(on, length, 0);
    parallel_for_each(on.queue, values.get_extent().tile(tile_size), [=] KERNEL(tiled_index<1> t) {
      const int lane = t.local[0] % wave_size;
      const bool is_kept = values[t.global] > limit;
      const auto kept = hc::__ballot(is_kept);
      int first = 0;
      if (lane == 0)
        first = atomic_fetch_add(&length[0], static_cast<int>(hc::__popcount_u32_b64(kept)));
      first = hc::__shfl(first, 0);
      const int rank = hc::__popcount_u32_b64(kept & ((decltype(kept){1} << lane) - 1));
      if (is_kept)
        places[first + rank] = t.global[0];
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int group = 4096;
  std::atomic<int> length = 0;
#pragma omp parallel for
  for (int first = 0; first < w.count; first += group) {
    int found[group], count = 0;
    for (int i = first, end = std::min(w.count, first + group); i < end; ++i) {
      found[count] = i;
      count += w.values[i] > limit;
    }
    std::copy_n(found, count, w.places.begin() + length.fetch_add(count));
  }
  w.length[0] = length;
}

#endif

} // namespace benchmark::compaction

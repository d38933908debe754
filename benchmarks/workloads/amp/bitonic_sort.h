/// \file
/// Batcher's sorting network. Each step orders the pairs of keys that lie one distance apart; the
/// steps whose pairs fit in a tile share a launch.

#pragma once

#include "sides/amp.h"

namespace benchmark::bitonic_sort {

constexpr int tile_size = 512;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(8 * tile_size, 1 << 17, 1 << 23, 1 << 24); ///< A power of two.
  std::vector<int> keys = integers(count, 0, 1 << 30);
  std::vector<int>& sorted = output<int>(count);

  double traffic() const override {
    const double merges = std::log2(count / tile_size);
    return (merges + 1) * (merges + 2) / 2;
  }

  void verify() const override {
    // Keys in order whose hashes add up to the input's are the input's, but for a 2^-64 chance.
    const auto hash = [](std::uint64_t key) {
      return (key * 0x9e3779b97f4a7c15U >> 17) * (key | 1);
    };
    std::uint64_t difference = 0;
    for (int i = 0; i < count; ++i) {
      expect_between("sorted", i, sorted[i], i > 0 ? sorted[i - 1] : 0, 1 << 30);
      difference += hash(sorted[i]) - hash(keys[i]);
    }
    expect_equal("difference of hashes", 0, difference, 0);
  }
};

#if defined(BENCHMARK_KERNELS)

/// Takes every step within a tile of the merges into runs of `shortest` to `longest` keys.
inline void merge_in_tiles(device& on, const array_view<const int>& from, const array_view<int>& to,
                           int shortest, int longest) {
  parallel_for_each(on.queue, to.extent.tile<tile_size>(), [=] KERNEL(tiled_index<tile_size> t) {
    tile_static int keys[tile_size];
    const int own = t.local[0];
    keys[own] = from[t.global];
    t.barrier.wait();
    for (int run = shortest; run <= longest; run *= 2) {
      const bool ascends = (t.global[0] & run) == 0;
      for (int distance = (run < tile_size ? run : tile_size) / 2; distance > 0; distance /= 2) {
        const int partner = own ^ distance;
        if (partner > own) {
          const int low = keys[own], high = keys[partner];
          if ((low > high) == ascends) {
            keys[own] = high;
            keys[partner] = low;
          }
        }
        t.barrier.wait();
      }
    }
    to[t.global] = keys[own];
  });
}

inline void order_pairs(device& on, const array_view<int>& keys, int run, int distance) {
  parallel_for_each(on.queue, extent<1>(keys.extent[0] / 2), [=] KERNEL(index<1> pair) {
    const int first = 2 * pair[0] - (pair[0] & (distance - 1));
    const int low = keys[first], high = keys[first + distance];
    if ((low > high) == ((first & run) == 0)) {
      keys[first] = high;
      keys[first + distance] = low;
    }
  });
}

inline void run_kernels(workload& w, device& on) {
  const auto keys = on.read(w.keys);
  const auto sorted = on.write(w.sorted);
  on.measure([&] {
    merge_in_tiles(on, keys, sorted, 2, tile_size);
    for (int run = 2 * tile_size; run <= w.count; run *= 2) {
      for (int distance = run / 2; distance >= tile_size; distance /= 2)
        order_pairs(on, sorted, run, distance);
      merge_in_tiles(on, sorted, sorted, run, run);
    }
  });
}

#elif defined(_OPENMP)

inline void order_ranges(int* first, int* second, int length, bool ascends) {
#pragma omp simd
  for (int i = 0; i < length; ++i) {
    const int least = std::min(first[i], second[i]), most = std::max(first[i], second[i]);
    first[i] = ascends ? least : most;
    second[i] = ascends ? most : least;
  }
}

/// A constant distance lets the compiler vectorise the shortest steps too.
template <int Distance> void merge_block(int* keys, int start, int run) {
  if (Distance < run)
    for (int first = start; first < start + tile_size; first += 2 * Distance)
      order_ranges(keys + first, keys + first + Distance, Distance, (first & run) == 0);
  if constexpr (Distance > 1)
    merge_block<Distance / 2>(keys, start, run);
}

inline void run_openmp(workload& w) {
  int* sorted = w.sorted.data();
#pragma omp parallel for
  for (int start = 0; start < w.count; start += tile_size) {
    std::copy_n(&w.keys[start], tile_size, sorted + start);
    for (int run = 2; run <= tile_size; run *= 2)
      merge_block<tile_size / 2>(sorted, start, run);
  }
  for (int run = 2 * tile_size; run <= w.count; run *= 2) {
    for (int distance = run / 2; distance >= tile_size; distance /= 2) {
#pragma omp parallel for
      for (int pair = 0; pair < w.count / 2; pair += tile_size) {
        const int first = 2 * pair - (pair & (distance - 1));
        order_ranges(sorted + first, sorted + first + distance, tile_size, (first & run) == 0);
      }
    }
#pragma omp parallel for
    for (int start = 0; start < w.count; start += tile_size)
      merge_block<tile_size / 2>(sorted, start, run);
  }
}

#endif

} // namespace benchmark::bitonic_sort

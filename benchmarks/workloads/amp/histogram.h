/// \file
/// Counts how often each byte value occurs. C++ AMP has no 8-bit type, so bytes come in words.

#pragma once

#include "sides/amp.h"

namespace benchmark::histogram {

constexpr int bin_count = 256;
constexpr int tile_size = bin_count; ///< Each thread clears and merges one bin.
constexpr int words_per_thread = 64;
constexpr int words_per_tile = tile_size * words_per_thread;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(100'003, 1 << 18, 1 << 24, 1 << 26);
  std::vector<unsigned> input = words(count);
  std::vector<unsigned>& bins = output<unsigned>(bin_count);

  void verify() const override {
    std::vector<unsigned> expected(bin_count);
    const auto* bytes = reinterpret_cast<const unsigned char*>(input.data());
    std::for_each(bytes, bytes + count * sizeof(unsigned), [&](int byte) { ++expected[byte]; });
    expect_all("bins", bins, expected);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto words = on.read(w.input);
  const auto bins = on.write(w.bins);
  const int count = w.count;
  const auto domain = extent<1>(pieces_of(count, words_per_tile) * tile_size).tile<tile_size>();
  on.measure([&] {
    parallel_for_each(on.queue, bins.extent, [=] KERNEL(index<1> bin) { bins[bin] = 0; });
    parallel_for_each(on.queue, domain, [=] KERNEL(tiled_index<tile_size> t) {
      tile_static unsigned tile_bins[bin_count];
      const int own = t.local[0];
      tile_bins[own] = 0;
      t.barrier.wait();
      for (int step = 0; step < words_per_thread; ++step) {
        const int i = t.tile[0] * words_per_tile + step * tile_size + own;
        if (i < count) {
          const unsigned word = words[i];
          for (int shift = 0; shift < 32; shift += 8)
            atomic_fetch_add(&tile_bins[(word >> shift) & 0xff], 1U);
        }
      }
      t.barrier.wait();
      atomic_fetch_add(&bins[own], tile_bins[own]);
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const unsigned* words = w.input.data();
  unsigned* bins = w.bins.data();
  std::fill_n(bins, bin_count, 0U);
  // The reduction gives each thread private bins.
#pragma omp parallel for reduction(+ : bins[ : bin_count]) firstprivate(words)
  for (int i = 0; i < w.count; ++i) {
    const unsigned word = words[i];
    for (int shift = 0; shift < 32; shift += 8)
      ++bins[(word >> shift) & 0xff];
  }
}

#endif

} // namespace benchmark::histogram

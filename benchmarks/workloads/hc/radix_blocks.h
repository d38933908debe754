/// \file
/// The first step of a radix sort: each tile orders its keys by one digit, bit by bit, and keeps
/// the order of equal digits. Ballots give each key its place.

#pragma once

#include "sides/hc.h"

#include <numeric>

namespace benchmark::radix_blocks {

constexpr int tile_size = 256, digit_bits = 4, digits = 1 << digit_bits;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int tiles = pick(7, 512, 24'576, 131'072);
  std::vector<unsigned> keys = generate(tiles * tile_size, [&](int) { return random.bits() / 2; });
  std::vector<unsigned>& sorted = output<unsigned>(tiles * tile_size);

  void verify() const override {
    for (const int tile : sample(tiles, 1024)) {
      int place = tile * tile_size;
      for (unsigned digit = 0; digit < digits; ++digit)
        for (int i = tile * tile_size; i < (tile + 1) * tile_size; ++i)
          if (keys[i] % digits == digit) {
            expect_equal("sorted", place, sorted[place], keys[i]);
            ++place;
          }
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto keys = on.read(w.keys);
  const auto sorted = on.write(w.sorted);
  on.measure([&] {
    parallel_for_each(on.queue, keys.get_extent().tile(tile_size), [=] KERNEL(tiled_index<1> t) {
      tile_static unsigned moved[tile_size];
      tile_static int ones_in_wave[tile_size / wave_size];
      const int own = t.local[0], lane = own % wave_size, wave = own / wave_size;
      unsigned key = keys[t.global];
      for (int bit = 0; bit < digit_bits; ++bit) {
        const bool is_one = key >> bit & 1;
        const auto ones = hc::__ballot(is_one);
        if (lane == 0)
          ones_in_wave[wave] = hc::__popcount_u32_b64(ones);
        t.barrier.wait();
        int before = hc::__popcount_u32_b64(ones & ((decltype(ones){1} << lane) - 1)), all = 0;
        for (int other = 0; other < tile_size / wave_size; ++other) {
          all += ones_in_wave[other];
          if (other < wave)
            before += ones_in_wave[other];
        }
        moved[is_one ? tile_size - all + before : own - before] = key;
        t.barrier.wait();
        key = moved[own];
      }
      sorted[t.global] = key;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int tile = 0; tile < w.tiles; ++tile) {
    const unsigned* keys = &w.keys[tile * tile_size];
    int places[digits] = {};
    for (int i = 0; i < tile_size; ++i)
      ++places[keys[i] % digits];
    std::exclusive_scan(places, places + digits, places, tile * tile_size);
    for (int i = 0; i < tile_size; ++i)
      w.sorted[places[keys[i] % digits]++] = keys[i];
  }
}

#endif

} // namespace benchmark::radix_blocks

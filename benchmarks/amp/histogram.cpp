#include "workloads/histogram.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

constexpr int tile_size = histogram::tile_size;

void clear(accelerator_view& view, const array_view<unsigned>& bins) {
  parallel_for_each(view, bins.extent, [=](index<1> bin) restrict(amp) { bins[bin] = 0; });
}

void count_bytes(accelerator_view& view, const array_view<const unsigned>& words,
                 const array_view<unsigned>& bins) {
  const int word_count = words.extent[0];
  const auto domain = extent<1>(histogram::tiles_for(word_count) * tile_size).tile<tile_size>();
  parallel_for_each(view, domain, [=](tiled_index<tile_size> thread) restrict(amp) {
    tile_static unsigned tile_bins[histogram::bin_count];
    const int local = thread.local[0];

    tile_bins[local] = 0;
    thread.barrier.wait();
    for (int step = 0; step < histogram::words_per_thread; ++step) {
      const int i = thread.tile[0] * histogram::words_per_tile + step * tile_size + local;
      if (i < word_count) {
        const unsigned word = words[i];
        for (int shift = 0; shift < 32; shift += 8)
          atomic_fetch_add(&tile_bins[(word >> shift) & 0xff], 1U);
      }
    }
    thread.barrier.wait();
    atomic_fetch_add(&bins[local], tile_bins[local]);
  });
}

} // namespace

void run_amp(histogram& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const unsigned> words(workload.word_count, workload.words);
  const array_view<unsigned> bins(histogram::bin_count, workload.bins);

  watch.measure([&] {
    clear(view, bins);
    count_bytes(view, words, bins);
    view.wait();
  });
  bins.synchronize();
}

} // namespace benchmark

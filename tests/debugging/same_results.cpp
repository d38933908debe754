// A build for the debugger keeps what kernels count on: range checks, wavefronts and waits.
// RUN: $hcc -cpu -O0 -g $source -o program
// RUN: for path in simd ref; do
// RUN:   env CPPAMP_DEFAULT_ACCELERATOR=$path timeout 100 ./program 2>&1 | FileCheck $source
// RUN: done
#include <hc.hpp>

#include <cstdio>
#include <vector>

using namespace hc;

struct holder {
  array_view<int, 2> data;
  int& at(int row) const [[hc]] { return data(row, 0); }
};

void index_out_of_range(int far) {
  std::vector<int> host(16, 7);
  const array_view<int, 2> data(4, 4, host);
  // CHECK: used an index out of range
  parallel_for_each(extent<1>(1), [=](index<1>) [[hc]] {
    const array_view<int> row = data[far];
    int& element = row[0];
    element = 1;
    const holder held{data};
    int own[2] = {};
    own[far] = 1;
    data(0, 0) = element + held.at(-far) + own[0] + 5 / own[1] * 0;
  }).wait();
  // CHECK: outside 0
  std::fprintf(stderr, "outside %d\n", data(0, 0));
}

int launches = 0;

void exchange_in_untiled_launch() {
  array<int> sums(100);
  parallel_for_each(sums.get_extent(), [&sums](index<1> i) [[hc]] {
    int sum = i[0];
    for (int distance = 1; distance < 32; distance *= 2)
      sum += __shfl_xor(sum, distance);
    sums[i] = sum;
    if (i[0] == 0)
      ++launches;
  });
  const std::vector<int> host = sums;
  // CHECK: sums 496 2544 in 1
  std::fprintf(stderr, "sums %d %d in %d\n", host[3], host[70], launches);
}

void lock_in_dynamic_memory() {
  const array_view<int> counts(2);
  parallel_for_each(extent<1>(150).tile_with_dynamic(100, 4), [=](tiled_index<1> t) [[hc]] {
    tile_static unsigned lock;
    int& count = *static_cast<int*>(get_dynamic_group_segment_base_pointer());
    if (t.local[0] == 0)
      lock = count = 0;
    t.barrier.wait();
    while (atomic_exchange(&lock, 1U) != 0) {
    }
    count += 1;
    atomic_exchange(&lock, 0U);
    t.barrier.wait();
    if (t.local[0] == 0)
      counts[t.tile] = count;
  });
  // CHECK: counts 100 50
  std::fprintf(stderr, "counts %d %d\n", counts[0], counts[1]);
}

void wait_for_later_tile() {
  std::vector<int> host(5);
  host[4] = 1;
  const array_view<int> chain(5, host);
  parallel_for_each(extent<1>(4 * 64).tile(64), [=](tiled_index<1> t) [[hc]] {
    tile_static int found;
    if (t.local[0] == 0)
      while ((found = atomic_fetch_add(&chain[t.tile[0] + 1], 0)) == 0) {
      }
    t.barrier.wait();
    if (t.local[0] == 63)
      atomic_exchange(&chain[t.tile], found + 1);
  });
  // CHECK: chain 5
  std::fprintf(stderr, "chain %d\n", chain[0]);
}

void use_large_local(int last) {
  const array_view<int> results(3);
  parallel_for_each(results.get_extent(), [=](index<1> i) [[hc]] {
    int own[4 << 20];
    own[0] = own[last] = i[0];
    results[i] = own[0] + own[last];
  });
  // CHECK: large 4
  std::fprintf(stderr, "large %d\n", results[2]);
}

int main(int count, char**) {
  index_out_of_range(count << 26);
  exchange_in_untiled_launch();
  lock_in_dynamic_memory();
  wait_for_later_tile();
  use_large_local((4 << 20) - count);
}

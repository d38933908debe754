// The faults that need hc, beside their corrected twins. Any report that no line expects fails.
// RUN: $hcc --check-kernels -Wall -Wextra -Werror $source -o cases
// RUN: on_each_accelerator bash -c \
// RUN:   'set -o pipefail; ./cases 2>&1 | FileCheck --implicit-check-not=hcamp: $source'

#include "cases.h"

#include <hc.hpp>
#include <hc_am.hpp>

#include <cassert>

using namespace hc;

template <class T> T* allocate(int count) {
  accelerator device;
  const std::vector<T> zeros(count);
  T* const memory = am_alloc(count * sizeof(T), device, 0);
  device.get_default_view().copy(zeros.data(), memory, count * sizeof(T));
  return memory;
}

TWINS(beyond_a_block) {
  float* const prices = allocate<float>(100);
  float* const end = prices + 100;
  parallel_for_each(extent<1>(wrong ? 101 : 100), [=](index<1> i) [[hc]] {
    // CHECK: hcamp: {{.*}}:[[@LINE+2]]: out-of-bounds write to 'prices' in an am_alloc block: index 100 is outside its 100 elements (400 bytes)
    // CHECK-NEXT: in thread 100
    prices[i[0]] = 1;
    end[i[0] - 100] = 2;
  });
  am_free(prices);
}

TWINS(into_another_block) {
  int* const first = allocate<int>(16);
  int* const second = allocate<int>(16);
  const long distance = wrong ? second - first : 0;
  // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'first' in an am_alloc block
  parallel_for_each(extent<1>(16), [=](index<1> i) [[hc]] { first[distance + i[0]] = 1; });
}

TWINS(after_am_free) {
  int* const old = allocate<int>(5000);
  if (wrong)
    am_free(old);
  int* const fresh = allocate<int>(5000);
  // CHECK: hcamp: {{.*}}:[[@LINE+1]]: use after am_free: read of element 0 of 'old', in a freed block of 20000 bytes
  parallel_for_each(extent<1>(5000), [=](index<1> i) [[hc]] { fresh[i[0]] = old[i[0]]; });
}

struct node {
  node* next;
  int value;
};

TWINS(null_in_the_data) {
  node* const head = allocate<node>(1);
  parallel_for_each(extent<1>(1), [=](index<1>) [[hc]] {
    if (!wrong)
      head->next = head;
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: write to 'head.next.value' through a null pointer
    head->next->value = 1;
  });
}

TWINS(beyond_an_arrays_pointer) {
  array<int> data(10);
  int* const raw = data.accelerator_pointer();
  // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'raw': index 10 is outside its 10 elements
  parallel_for_each(extent<1>(10 + wrong), [=](index<1> i) [[hc]] { raw[i[0]] = 1; }).wait();
}

TWINS(neighbouring_bytes) {
  char* const text = allocate<char>(64);
  parallel_for_each(extent<1>(64), [=](index<1> i) [[hc]] {
    if (i[0] == 0)
      *reinterpret_cast<long*>(text) = 1;
    else if (i[0] >= (wrong ? 7 : 8))
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: write to element 7 of 'text'
      text[i[0]] = 'x';
  });
}

struct pixel {
  short red, green, blue;
};

TWINS(copy_of_a_structure) {
  pixel* const pixels = allocate<pixel>(32);
  parallel_for_each(extent<1>(16), [=](index<1> i) [[hc]] {
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: write to element 1 of 'pixels'
    pixels[i[0]] = pixels[i[0] + (wrong ? 1 : 16)];
  });
}

int last_writer;

TWINS(static_variable) {
  parallel_for_each(extent<1>(wrong ? 2 : 1), [](index<1> i) [[hc]] {
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: write to element 0 of 'last_writer'
    last_writer = i[0] + 1;
  }).wait();
  EXPECT(last_writer == 1);
}

TWINS(dynamic_group_memory) {
  const array_view<int> out(20);
  parallel_for_each(out.get_extent().tile_with_dynamic(8, wrong ? 8 : 32), [=](tiled_index<1> t) [[hc]] {
    tile_static int offset;
    int* const shared = static_cast<int*>(get_dynamic_group_segment_base_pointer());
    offset = 100;
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: out-of-bounds write to 'shared' in tile memory: index 2 is outside its 2 elements
    shared[t.local[0]] = t.global[0];
    t.barrier.wait();
    out[t.global] = shared[t.local[0] ^ 1] + offset;
  });
  EXPECT(out[0] == 101 && out[19] == 118);
}

TWINS(exchange_orders_one_wavefront) {
  const array_view<int> out(128);
  parallel_for_each(out.get_extent().tile(128), [=](tiled_index<1> t) [[hc]] {
    tile_static int shared[128];
    shared[t.local[0]] = 0;
    t.barrier.wait();
    // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on tile memory: write to element 64 of tile_static 'shared'
    shared[t.local[0]] = t.local[0];
    const int partner = __shfl_xor(t.local[0], 1);
    out[t.global] = shared[wrong ? partner ^ 64 : partner];
  });
  EXPECT(out[0] == 1 && out[127] == 126);
}

TWINS(thread_of_an_untiled_wavefront) {
  const array_view<int, 2> out(10, 10);
  parallel_for_each(out.get_extent(), [=](index<2> i) [[hc]] {
    // CHECK: hcamp: {{.*}}:[[@LINE+2]]: integer division by zero
    // CHECK-NEXT: in thread (6, 4)
    out[i] = 64 / (__popcount_u32_b64(__ballot(1)) - (wrong ? 36 : 0));
  });
}

TWINS(lock) {
  int* const state = allocate<int>(2);
  parallel_for_each(extent<1>(10), [=](index<1>) [[hc]] {
    if (wrong)
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on global memory: read of element 1 of 'state'
      ++state[1];
    while (__atomic_exchange_n(&state[0], 1, __ATOMIC_RELAXED) != 0) {
    }
    if (!wrong)
      ++state[1];
    __atomic_store_n(&state[0], 0, __ATOMIC_RELAXED);
  });
}

TWINS(only_one_wavefront_runs_in_step) {
  const array_view<int> out(128);
  parallel_for_each(out.get_extent().tile(128), [=](tiled_index<1> t) [[hc]] {
    tile_static int cells[128];
    cells[t.local[0]] = 1;
    t.barrier.wait();
    for (int distance = 1; distance < (wrong ? 128 : 64); distance *= 2)
      // CHECK: hcamp: {{.*}}:[[@LINE+1]]: data race on tile memory: write to element 64 of tile_static 'cells'
      cells[t.local[0]] += cells[t.local[0] ^ distance];
    out[t.global] = cells[t.local[0]];
  });
  EXPECT(out[0] == 64 && out[127] == 64);
}

SOUND(each_thread_waits_for_the_next) {
  const array_view<int> out(96);
  parallel_for_each(out.get_extent().tile(96), [=](tiled_index<1> t) [[hc]] {
    tile_static volatile int is_ready[96];
    const int me = t.local[0];
    is_ready[me] = 0;
    t.barrier.wait();
    while (me != 95 && is_ready[me + 1] == 0) {
    }
    out[me] = me != 95 ? out[me + 1] + 1 : 0;
    is_ready[me] = 1;
  });
  EXPECT(out[0] == 95);
}

SOUND(wait_for_a_later_tile) {
  int* const flag = allocate<int>(1);
  try {
    parallel_for_each(extent<1>(2).tile(1), [=](tiled_index<1> t) [[hc]] {
      if (t.tile[0] == 1)
        atomic_exchange(flag, 1);
      // CHECK: hcamp: cannot check the wait at {{.*}}:[[@LINE+1]]: no thread of its tile
      while (atomic_fetch_or(flag, 0) != 1) {
      }
    }).wait();
  } catch (const runtime_exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
  }
}

struct flags {
  unsigned low : 4, high : 4;
  int unused;
};

SOUND(partly_written_structure) {
  const array_view<flags> out(4);
  parallel_for_each(out.get_extent().tile(4), [=](tiled_index<1> t) [[hc]] {
    tile_static flags shared[4];
    shared[t.local[0]].low = t.local[0];
    t.barrier.wait();
    out[t.global] = shared[3 - t.local[0]];
  });
  EXPECT(out[0].low == 3);
}

SOUND(assertion_before_a_barrier) {
  try {
    parallel_for_each(extent<1>(8).tile(8), [](tiled_index<1> t) [[hc]] {
      // CHECK: hcamp: {{.*}} the assertion 't.local[0] != 3' does not hold
      assert(t.local[0] != 3);
      t.barrier.wait();
    }).wait();
    EXPECT(false);
  } catch (const runtime_exception& failure) {
    EXPECT(std::strstr(failure.what(), "assertion") != nullptr);
  }
}

int main(int count, char** arguments) { return cases::run<runtime_exception>(count, arguments); }

// Which of hc's atomics keep their fences, and from which exposure on: 0 is every launch, 1 one
// whose views overlap, and 2 one that uses the host's memory. The minima in shared memory are
// the votes of threads that wait for each other.
// RUN: $hcc -hc -march=x86-64 -fno-coarsen -c "$source" -o kernels.o
// RUN: llvm-strings -n 1 kernels.o | sed '/.entry.*_fallback/,/^}/d; /atom.shared.min/d' |
// RUN:   FileCheck "$source" --implicit-check-not=membar \
// RUN:   --implicit-check-not=atom.
#include <amp.h>
#include <hc.hpp>

using namespace hc;
using ints = array_view<int>;

// CHECK-LABEL: .entry hcamp_kernel_0
// CHECK: atom.sys.global.add
void count(const ints& in, const ints& bins) {
  parallel_for_each(in.get_extent(), [=](index<1> i) [[hc]] { atomic_fetch_inc(&bins[in[i]]); });
}

// CHECK-LABEL: .entry hcamp_kernel_1
// CHECK: membar.sys; {{.*}} from 2
// CHECK: atom.sys.global.add
// CHECK: membar.sys; {{.*}} from 2
// CHECK: atom.sys.global.max
void write_and_reduce(const ints& out, const ints& totals) {
  parallel_for_each(out.get_extent(), [=](index<1> i) [[hc]] {
    out[i] = i[0];
    atomic_fetch_add(&totals[0], i[0]);
    atomic_fetch_max(&totals[1], i[0]);
  });
}

// CHECK-LABEL: .entry hcamp_kernel_2
// CHECK: atom.shared.add
// CHECK: atom.sys.global.add
void count_in_tiles(const int* in, int* bins) {
  parallel_for_each(extent<1>(1024).tile(256), [=](tiled_index<1> t) [[hc]] {
    tile_static int own[256];
    own[t.local[0]] = 0;
    t.barrier.wait();
    atomic_fetch_inc(&own[in[t.global[0]] & 255]);
    t.barrier.wait();
    atomic_fetch_add(&bins[t.local[0]], own[t.local[0]]);
  });
}

// CHECK-LABEL: .entry hcamp_kernel_3
// CHECK: membar.sys; {{.*}} from 1
// CHECK: atom.sys.global.add
// CHECK: membar.sys; {{.*}} from 1
void keep_odd(const ints& in, const ints& out, const ints& kept, int length) {
  parallel_for_each(extent<1>(1024), [=](index<1> i) [[hc]] {
#pragma nounroll
    for (int at = i[0]; at < length; at += 1024)
      if (const int value = in[at]; value % 2 != 0)
        out[atomic_fetch_inc(&kept[0])] = value;
  });
}

// CHECK-LABEL: .entry hcamp_kernel_4
// CHECK: atom.sys{{.*}}.or.b32 {{.*}}, 0;
// CHECK: membar.sys; {{.*}} from 0
// CHECK: membar.sys; {{.*}} from 0
// CHECK: atom.sys{{.*}}.or.b32 {{.*}}, 1;
void solve(const ints& x, const ints& done) {
  parallel_for_each(x.get_extent(), [=](index<1> i) [[hc]] {
    while (atomic_fetch_or(&done[i[0] / 2], 0) == 0) {
    }
    x[i] = x[i[0] / 2] + 1;
    atomic_fetch_or(&done[i], 1);
  });
}

// CHECK-LABEL: .entry hcamp_kernel_5
// CHECK: membar.cta; {{.*}} from 0
// CHECK: atom.shared.exch
// CHECK: membar.cta; {{.*}} from 0
// CHECK: membar.cta; {{.*}} from 0
// CHECK: atom.shared.exch
void lock_in_tile(const ints& out) {
  parallel_for_each(out.get_extent().tile(256), [=](tiled_index<1> t) [[hc]] {
    tile_static int lock, total;
    lock = total = 0;
    t.barrier.wait();
    while (atomic_exchange(&lock, 1) != 0) {
    }
    total += t.local[0];
    atomic_exchange(&lock, 0);
    t.barrier.wait();
    out[t.global] = total;
  });
}

// Nothing in these launches observes the flag, but the host or another queue may.
// CHECK-LABEL: .entry hcamp_kernel_6
// CHECK: membar.sys; {{.*}} from 0
// CHECK: atom.sys.global.add
void announce(int* data, int* done) {
  parallel_for_each(extent<1>(64), [=](index<1> i) [[hc]] {
    data[i[0]] = 1;
    atomic_fetch_inc(done);
  });
}

// CHECK-LABEL: .entry hcamp_kernel_7
// CHECK: atom.sys.global.add
// CHECK: membar.sys; {{.*}} from 0
// CHECK: atom.sys.global.add
void announce_sum(int* cells) {
  parallel_for_each(extent<1>(64), [=](index<1> i) [[hc]] {
    atomic_fetch_add(&cells[0], i[0]);
    atomic_fetch_inc(&cells[1]);
  });
}

// CHECK: scopes follow the launch
// CHECK-LABEL: .entry hcamp_kernel_8
// CHECK: membar.sys; {{.*}} from 2
// CHECK: atom.sys.global.add
// CHECK-NOT: scopes follow the launch
void count_raw(const int* in, int* bins, int length) {
  parallel_for_each(extent<1>(1024), [=](index<1> i) [[hc]] {
#pragma nounroll
    for (int at = i[0]; at < length; at += 1024)
      atomic_fetch_inc(&bins[in[at]]);
  });
}

// The launch cannot know where this flag is.
// CHECK-LABEL: .entry hcamp_kernel_9
// CHECK: atom.sys.{{.*}}add
void announce_anywhere(int** flags) {
  parallel_for_each(extent<1>(64), [=](index<1> i) [[hc]] { atomic_fetch_inc(flags[i[0]]); });
}

// Unlike a histogram's bins, these flags have an order.
// CHECK-LABEL: .entry hcamp_kernel_10
// CHECK: membar.sys; {{.*}} from 0
// CHECK: atom.sys.global.add
void announce_each(int* flags, int length) {
  parallel_for_each(extent<1>(64), [=](index<1>) [[hc]] {
#pragma nounroll
    for (int at = 0; at < length; ++at)
      atomic_fetch_inc(&flags[at]);
  });
}

// CHECK-LABEL: .entry hcamp_kernel_11
// CHECK: atom.global.exch
void announce_in_amp(const concurrency::array_view<int>& x, const concurrency::array_view<int>& done) {
  concurrency::parallel_for_each(x.extent, [=](concurrency::index<1> i) restrict(amp) {
    x[i] = 1;
    x[i] += x[concurrency::atomic_exchange(&done[0], i[0])];
  });
}

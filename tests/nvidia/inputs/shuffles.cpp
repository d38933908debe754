// A wavefront's exchanges are the hardware's, with no tile memory and no barrier.
// RUN: $hcc -hc -march=x86-64 -c "$source" -o kernels.o
// RUN: llvm-strings -n 1 kernels.o | sed '/.entry.*_fallback/,/^}/d' |
// RUN:   FileCheck "$source" --implicit-check-not=.shared --implicit-check-not=bar.sync
#include <hc.hpp>

using namespace hc;

// Only a launch with a ragged wavefront asks which lanes are there.
// CHECK: .entry hcamp_kernel_0
// CHECK: vote.sync.ballot
// CHECK: .entry hcamp_kernel_0
// CHECK-NOT: vote
// CHECK-COUNT-10: shfl.sync
// CHECK-NOT: shfl.sync
// CHECK: ret;
void sum(const array_view<float>& data) {
  parallel_for_each(data.get_extent(), [=](index<1> i) [[hc]] {
    float total = data[i];
    for (int mask = 32; mask > 0; mask /= 2)
      total += __shfl_xor(total, mask);
    data[i] = total;
  });
}

// CHECK: .entry hcamp_kernel_1
// CHECK: vote.sync.ballot
void count_while_apart(const array_view<int>& data) {
  parallel_for_each(data.get_extent().tile(128), [=](tiled_index<1> t) [[hc]] {
    for (int turn = data[t.global]; turn > 0; --turn)
      data[t.global] += __popcount_u32_b64(__ballot(turn & 1));
  });
}

// What the PTX of typical kernels holds, with and without coarsening.
// RUN: $hcc -std=c++amp -march=x86-64 -c "$source" -o coarse.o
// RUN: llvm-strings -n 1 coarse.o | sed '/.entry.*_fallback/,/^}/d' |
// RUN:   FileCheck "$source" --implicit-check-not=.local
// RUN: $hcc -std=c++amp -march=x86-64 -fno-coarsen -c "$source" -o plain.o
// RUN: test "$(llvm-strings plain.o | grep -c '\.entry hcamp_kernel_[0-9]*(')" = 4
#include <amp.h>
using namespace concurrency;

// CHECK: .entry hcamp_kernel_0
// CHECK: .entry hcamp_kernel_0
// CHECK: ld.global.v4.f32
// CHECK: st.global.v4.f32
void stream(const array_view<const float>& in, const array_view<float>& out) {
  parallel_for_each(in.extent, [=](index<1> i) restrict(amp) { out[i] = 2 * in[i]; });
}

// CHECK: .entry hcamp_kernel_1
// CHECK: .maxntid 256
// CHECK: .entry hcamp_kernel_1
// CHECK: .maxntid 64
// CHECK-COUNT-4: st.shared
// CHECK: bar.sync
// CHECK-NOT: bar.sync
void reverse_tiles(const array_view<int>& data) {
  parallel_for_each(data.extent.tile<256>(), [=](tiled_index<256> t) restrict(amp) {
    tile_static int shared[256];
    shared[t.local[0]] = data[t.global];
    t.barrier.wait();
    data[t.global] = shared[255 - t.local[0]];
  });
}

// The body takes y * y from the test before it, and there is one count.
// CHECK: .entry hcamp_kernel_2
// CHECK: neg.f32 {{%f[0-9]+}}, [[SQUARE:%f[0-9]+]];
// CHECK-NOT: mul
// CHECK: add.s32 [[COUNT:%r[0-9]+]], [[COUNT]], 1;
// CHECK: mul.rn.f32 [[SQUARE]],
// CHECK-NOT: mov.u32
// CHECK: bra
void escape(const array_view<int>& counts, float cx, float cy) {
  parallel_for_each(counts.extent, [=](index<1> i) restrict(amp) {
    float x = static_cast<float>(i[0]) * cx;
    float y = 0;
    int count = 0;
    for (; count < 100 && x * x + y * y < 9.0F; ++count) {
      const float next_x = x * x - y * y + cx;
      y = x * y + cy;
      x = next_x;
    }
    counts[i] = count;
  });
}

// A thread that waits for another must have a hardware thread of its own.
// CHECK: .entry hcamp_kernel_3
// CHECK-NOT: .entry
void take_turns(const array_view<int>& turn) {
  parallel_for_each(extent<1>(8), [=](index<1> i) restrict(amp) {
    for (int mine = i[0]; !atomic_compare_exchange(&turn[0], &mine, i[0] + 1);)
      mine = i[0];
  });
}

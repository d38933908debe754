// What the PTX of typical kernels holds, with and without coarsening.
// RUN: $hcc -std=c++amp -march=x86-64 -Rpass=hcamp -c "$source" -o coarse.o 2>remarks
// RUN: FileCheck "$source" --check-prefix=PLAN <remarks
// RUN: llvm-strings -n 1 coarse.o | sed '/.entry.*_fallback/,/^}/d' |
// RUN:   FileCheck "$source" --implicit-check-not=.local
// RUN: $hcc -std=c++amp -march=x86-64 -fno-coarsen -c "$source" -o plain.o
// RUN: test "$(llvm-strings plain.o | grep -c '\.entry hcamp_kernel_[0-9]*(')" = 9
#include <amp.h>
using namespace concurrency;

// PLAN: NVIDIA GPUs get a version in which a hardware thread runs 4 neighbours, with wide accesses
// CHECK: .entry hcamp_kernel_0
// CHECK: hcamp: requires 0 15 0
// CHECK: .entry hcamp_kernel_0
// CHECK: ld.global.v4
// CHECK: st.global.v4
void stream(const array_view<const float>& in, const array_view<float>& out) {
  parallel_for_each(in.extent, [=](index<1> i) restrict(amp) { out[i] = 2 * in[i]; });
}

// CHECK: .entry hcamp_kernel_1
// CHECK: .maxntid 256
// CHECK: hcamp: mapping 8 1 32 4
// CHECK-COUNT-8: st.shared
// CHECK-NEXT: bar.warp.sync
// PLAN: runs 8 threads and a block 4 tiles, each within a warp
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
    for (; count < 101 && x * x + y * y < 9.0F; ++count) {
      const float next_x = x * x - y * y + cx;
      y = x * y + cy;
      x = next_x;
    }
    counts[i] = count;
  });
}

// A thread that waits for another must have a hardware thread of its own.
// CHECK: .entry hcamp_kernel_3
// CHECK-NOT: .entry hcamp_kernel_3
void take_turns(const array_view<int>& turn) {
  parallel_for_each(extent<1>(8), [=](index<1> i) restrict(amp) {
    for (int mine = i[0]; !atomic_compare_exchange(&turn[0], &mine, i[0] + 1);)
      mine = i[0];
  });
}

// PLAN: runs 4 by 4 neighbours, with wide accesses, along its loop too
// CHECK: hcamp: mapping 4 4
// CHECK: .entry hcamp_kernel_4
// CHECK-COUNT-8: ld.global.v4
void multiply(const array_view<const float, 2>& a, const float* b_data, int inner, int columns,
              const array_view<float, 2>& c) {
  const array_view<const float> b(inner * columns, b_data);
  parallel_for_each(c.extent, [=](index<2> i) restrict(amp) {
    float sum = 0;
    for (int k = 0; k < inner; ++k)
      sum += a(i[0], k) * b[k * columns + i[1]];
    c[i] = sum;
  });
}

struct particle {
  float place[4], speed[4];
};

// PLAN: with wide accesses to records
// CHECK: hcamp: mapping 4 1 32
// CHECK: .entry hcamp_kernel_5
// CHECK-COUNT-8: ld.global.v4
// CHECK-COUNT-8: st.global.v4
void move(const array_view<const particle>& in, const array_view<particle>& out) {
  parallel_for_each(in.extent, [=](index<1> i) restrict(amp) {
    particle own = in[i];
    own.place[0] += own.speed[0];
    out[i] = own;
  });
}

// The array stays in registers, and the division takes two products.
// CHECK: .entry hcamp_kernel_6
// CHECK-NOT: div.rn
void fold(const array_view<unsigned>& data) {
  parallel_for_each(data.extent, [=](index<1> i) restrict(amp) {
    float levels[14];
    for (int k = 0; k < 14; ++k)
      levels[k] = (data[i] >> k & 255) / 255.0F;
    for (int round = 13; round > 0; --round)
      for (int k = 0; k < round; ++k)
        levels[k] = levels[k] * levels[k + 1] + 1;
    data[i] = static_cast<unsigned>(levels[0]);
  });
}

// One of four iterations tests the count.
// CHECK: .entry hcamp_kernel_7
// CHECK-COUNT-4: setp.{{[a-z]+}}.f32
// CHECK: add.s32 {{.*}}, 4;
void halve(const array_view<float>& values) {
  parallel_for_each(values.extent, [=](index<1> i) restrict(amp) {
    float value = values[i];
    for (int count = 0; count < 100 && value > 1; ++count)
      value *= 0.5F;
    values[i] = value;
  });
}

// The steps of a sweep need no addresses of their own.
// CHECK: .entry hcamp_kernel_8
// CHECK-COUNT-3: bar.sync
// CHECK-NOT: mul
// CHECK: bar.sync
void sweep(const array_view<int>& data) {
  parallel_for_each(data.extent.tile<8>(), [=](tiled_index<8> t) restrict(amp) {
    tile_static int cells[9][9];
    const int x = t.local[0];
    cells[0][x + 1] = cells[x + 1][0] = data[t.global];
    t.barrier.wait();
    for (int step = 0; step < 15; ++step) {
      if (const int y = step - x; y >= 0 && y < 8)
        cells[y + 1][x + 1] = cells[y][x + 1] + cells[y + 1][x];
      t.barrier.wait();
    }
    data[t.global] = cells[8][x + 1];
  });
}

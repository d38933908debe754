// A tree with strided levels runs across tiles. A scan of neighbours and a dense stencil do not.
// RUN: $hcc -std=c++amp -cpu -march=x86-64-v4 -Rpass=hcamp -fno-caret-diagnostics -c $source \
// RUN:   -o code.o 2> remarks.txt
// RUN: FileCheck $source --implicit-check-not='tiles at a time' < remarks.txt
#include <amp.h>

using namespace concurrency;

void neighbours(const array_view<const float>& in, const array_view<float>& out) {
  parallel_for_each(in.extent.tile<128>(), [=](tiled_index<128> t) restrict(amp) {
    tile_static float cells[128];
    const int own = t.local[0];
    float sum = in[t.global];
    for (int distance = 1; distance < 128; distance *= 2) {
      cells[own] = sum;
      t.barrier.wait();
      if (own >= distance)
        sum += cells[own - distance];
      t.barrier.wait();
    }
    out[t.global] = sum;
  });
}

void strided(const array_view<const float>& in, const array_view<float>& out, int levels) {
  parallel_for_each(in.extent.tile<256>(), [=](tiled_index<256> t) restrict(amp) {
    tile_static float cells[256];
    const int own = t.local[0];
    cells[own] = in[t.global];
    for (int stride = 1; stride < 1 << levels; stride *= 2) {
      t.barrier.wait();
      if (2 * stride * own + stride < 256)
        cells[2 * stride * own] += cells[2 * stride * own + stride];
    }
    // CHECK: across_tiles.cpp:{{3[0-3]}}:{{.*}} the same thread of 16 tiles at a time
    t.barrier.wait();
    out[t.global] = cells[own];
  });
}

void dense(const array_view<float, 2>& plane, int steps) {
  parallel_for_each(plane.extent.tile<16, 16>(), [=](tiled_index<16, 16> t) restrict(amp) {
    tile_static float cells[16][16];
    const int y = t.local[0], x = t.local[1];
    float value = plane[t.global];
    for (int step = 1; step <= steps; ++step) {
      cells[y][x] = value;
      t.barrier.wait();
      if (x >= step && x < 16 - step && y >= step && y < 16 - step)
        value = cells[y - 1][x] + cells[y + 1][x] + cells[y][x - 1] + cells[y][x + 1];
      t.barrier.wait();
    }
    plane[t.global] = value;
  });
}

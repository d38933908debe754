// A patch that a tile fills through one flat counter needs no gather.
// RUN: $hcc -std=c++amp -cpu -march=x86-64-v4 -Rpass-missed=hcamp -Xclang -verify -c $source \
// RUN:   -o code.o
// expected-no-diagnostics
#include <amp.h>

using namespace concurrency;

void plane(const array_view<const float, 2>& in, const array_view<float, 2>& out) {
  parallel_for_each(out.extent.tile<16, 16>(), [=](tiled_index<16, 16> t) restrict(amp) {
    tile_static float patch[18][18];
    for (int i = t.local[0] * 16 + t.local[1]; i < 18 * 18; i += 256) {
      const int row = i / 18;
      const int column = i - row * 18;
      patch[row][column] = in(t.tile_origin[0] + row, t.tile_origin[1] + column);
    }
    t.barrier.wait();
    out[t.global] = patch[t.local[0] + 2][t.local[1] + 2];
  });
}

void box(const array_view<const float, 3>& in, const array_view<float, 3>& out) {
  parallel_for_each(out.extent.tile<2, 4, 16>(), [=](tiled_index<2, 4, 16> t) restrict(amp) {
    tile_static float patch[4 * 6 * 18];
    for (int i = (t.local[0] * 4 + t.local[1]) * 16 + t.local[2]; i < 4 * 6 * 18; i += 128)
      patch[i] = in[t.tile_origin + index<3>(i / (6 * 18), i / 18 % 6, i % 18)];
    t.barrier.wait();
    out[t.global] = patch[(t.local[0] * 6 + t.local[1]) * 18 + t.local[2]];
  });
}

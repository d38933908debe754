// Neighbouring threads in a row or a column touch neighbouring elements here, however LLVM rewrites
// the branches.
// RUN: $hcc -cpu -march=x86-64-v4 -Rpass-missed=hcamp -Xclang -verify -c $source -o code.o
// expected-no-diagnostics
#include <hc.hpp>

using grid = hc::array_view<float, 2>;

template <class Body> static void launch(const grid& out, const Body& body) {
  hc::parallel_for_each(out.get_extent(),
                        [=](hc::index<2> at) [[hc]] { out[at] = body(at[0], at[1]); });
  hc::parallel_for_each(out.get_extent().tile(16, 16), [=](hc::tiled_index<2> t) [[hc]] {
    out[t.global] = body(t.global[0], t.global[1]);
  });
}

void sort_steps(const hc::array_view<int>& all, int distance) {
  hc::parallel_for_each(all.get_extent().tile(256), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static int keys[512];
    const int i = t.local[0];
    keys[2 * i - (i & (distance - 1))] = all[t.global[0] ^ distance];
    t.barrier.wait();
    keys[i / distance * 2 * distance + i % distance + distance] = all[i >> 1];
    t.barrier.wait();
    all[t.global] = keys[i & ~distance] < keys[i | distance] ? keys[i ^ distance] : keys[i];
  });
}

void launch_all(const grid& a, const grid& b, const grid& out, int width) {
  launch(out, [=](int y, int x) [[hc]] {
    const float sum = (x > 0 ? a(y, x - 1) : 0) + (x < width - 1 ? a(y, x + 1) : 0);
    return sum + b(y, x);
  });
  launch(out, [=](int y, int x) [[hc]] {
    if (a(y, x) > 0)
      b(y, x) = 1;
    else
      b(y + 1, x) = 2;
    return b(y + 2, x);
  });
  launch(out, [=](int y, int x) [[hc]] { return out(y, x) > 0 ? a(y, x) : b(y, x); });
  launch(out, [=](int y, int x) [[hc]] { return b(x, y) = a(x, y + 1); });
  launch(out, [=](int y, int x) [[hc]] {
    return out(y, x) > 1 ? a(y, x) : out(y, x) > 0 ? a(y + 1, x) : b(y, 0);
  });
  launch(out, [=](int y, int x) [[hc]] { return a(y, x > 0 ? x - 1 : 0) + b(y, x & ~31); });
  launch(out, [=](int y, int x) [[hc]] {
    int column = x + y - 5;
    if (column < 0)
      column += width;
    else if (column >= width)
      column -= width;
    return a(y, column);
  });
}

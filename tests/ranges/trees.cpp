// The compiler proves the indices of trees and networks in tile memory iteration by iteration, and
// keeps the test of one that leaves its variable in a single iteration.
// RUN: $hcc -std=c++amp -cpu -march=x86-64-v2 -Rpass-missed=hcamp -c $source -o trees.o 2> remarks
// RUN: grep 'tests this index' remarks | cut -d: -f2 | sort -nu > tested
// RUN: grep -n '// [t]ested$' $source | cut -d: -f1 | diff - tested
#include <amp.h>

using namespace concurrency;

constexpr int size = 256;

void launch(array_view<int> data) {
  parallel_for_each(data.extent.tile<size>(), [=](tiled_index<size> at) restrict(amp) {
    tile_static int tree[2 * size];
    const int own = at.local[0];
    tree[own] = tree[own + size] = data[at.global];
    int offset = 1;
    for (int active = size; active > 0; active >>= 1) {
      at.barrier.wait();
      if (own < active) {
        tree[offset * (2 * own + 2) - 1] += tree[offset * (2 * own + 1) - 1];
        tree[offset * (2 * own + 2)] += 1; // tested
      }
      offset *= 2;
    }
    for (int active = 1; active < 2 * size; active *= 2) {
      offset >>= 1;
      at.barrier.wait();
      if (own < active)
        tree[offset * (2 * own + 1) - 1] = tree[offset * (2 * own + 2) - 1];
    }
    at.barrier.wait();
    data[at.global] = tree[own];
  });

  parallel_for_each(data.extent.tile<size>(), [=](tiled_index<size> at) restrict(amp) {
    tile_static int tree[2 * size];
    const unsigned own = at.local[0];
    tree[own] = tree[own + size] = data[at.global];
    for (int level = 0; level < 9; ++level) {
      at.barrier.wait();
      if (own < size >> level)
        tree[(own << (level + 1)) + (2 << level) - 1] +=
            tree[(own << (level + 1)) + (1 << level) - 1];
    }
    for (unsigned half = size; half > 0; half /= 2) {
      at.barrier.wait();
      if (own < size / half)
        tree[2 * half * own] += tree[2 * half * own + half];
      if (own < size / half)
        tree[2 * half * own + (half == 4 ? 8 : 0)] += 1; // tested
    }
    at.barrier.wait();
    data[at.global] = tree[own];
  });
}

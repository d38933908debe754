/// \file
/// The table of scores that aligns two proteins. A launch does one diagonal of blocks, and the
/// few threads of a tile sweep the diagonals of their block.

#pragma once

#include "sides/hc.h"

namespace benchmark::needleman_wunsch {

constexpr int block = 16, letters = 24, gap = 10;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int length = pick(5 * block, 512, 3584, 8192), side = length + 1;
  std::vector<unsigned char> down = integers<unsigned char>(length, 0, letters - 1);
  std::vector<unsigned char> across = integers<unsigned char>(length, 0, letters - 1);
  std::vector<short> likeness = integers<short>(letters * letters, -4, 11);
  std::vector<int>& scores = output<int>(side * side);

  void verify() const override {
    for (const auto [y, x] : sample_grid(side, side, 1 << 19)) {
      const int i = y * side + x;
      expect_equal("scores", i, scores[i],
                   y == 0 || x == 0 ? -gap * (y + x)
                                    : std::max({scores[i - side - 1] +
                                                    likeness[down[y - 1] * letters + across[x - 1]],
                                                scores[i - side] - gap, scores[i - 1] - gap}));
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto down = on.read(w.down), across = on.read(w.across);
  const auto likeness = on.read(w.likeness, letters, letters);
  const auto scores = on.write(w.scores, w.side, w.side);
  const int blocks = w.length / block;
  on.measure([&] {
    parallel_for_each(on.queue, extent<1>(w.side),
                      [=] KERNEL(index<1> i) { scores(0, i[0]) = scores(i[0], 0) = -gap * i[0]; });
    for (int diagonal = 0; diagonal < 2 * blocks - 1; ++diagonal) {
      const int first = greater(0, diagonal - blocks + 1),
                count = lesser(diagonal, blocks - 1) - first + 1;
      parallel_for_each(
          on.queue, extent<1>(count * block).tile(block), [=] KERNEL(tiled_index<1> t) {
            tile_static int cells[block + 1][block + 1], bonus[block][block];
            const int x = t.local[0], top = (first + t.tile[0]) * block,
                      left = diagonal * block - top;
            for (int y = 0; y < block; ++y)
              bonus[y][x] = likeness(down[top + y], across[left + x]);
            if (x == 0)
              cells[0][0] = scores(top, left);
            cells[0][x + 1] = scores(top, left + x + 1);
            cells[x + 1][0] = scores(top + x + 1, left);
            t.barrier.wait();
            for (int step = 0; step < 2 * block - 1; ++step) {
              const int y = step - x;
              if (y >= 0 && y < block)
                cells[y + 1][x + 1] = greater(cells[y][x] + bonus[y][x],
                                              greater(cells[y][x + 1], cells[y + 1][x]) - gap);
              t.barrier.wait();
            }
            for (int y = 0; y < block; ++y)
              scores(top + y + 1, left + x + 1) = cells[y + 1][x + 1];
          });
    }
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int patch = 128;
  const int side = w.side, patches = pieces_of(w.length, patch);
  for (int i = 0; i < side; ++i)
    w.scores[i] = w.scores[i * side] = -gap * i;
#pragma omp parallel
  for (int diagonal = 0; diagonal < 2 * patches - 1; ++diagonal)
#pragma omp for
    for (int p = greater(0, diagonal - patches + 1); p <= lesser(diagonal, patches - 1); ++p) {
      const int left = (diagonal - p) * patch + 1, end = lesser(side, left + patch);
      const unsigned char* across = w.across.data();
      for (int y = p * patch + 1; y < lesser(side, (p + 1) * patch + 1); ++y) {
        const short* bonus = &w.likeness[w.down[y - 1] * letters];
        int *row = &w.scores[y * side], *above = row - side;
        for (int x = left, score = row[left - 1]; x < end; ++x)
          row[x] = score =
              greater(greater(above[x - 1] + bonus[across[x - 1]], above[x] - gap), score - gap);
      }
    }
}

#endif

} // namespace benchmark::needleman_wunsch

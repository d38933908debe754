/// \file
/// A video encoder's sums of absolute differences, between each block of bytes and the nine
/// nearest blocks of the frame before. A thread takes one pair of blocks.

#pragma once

#include "sides/hc.h"

#include <cstdlib>

namespace benchmark::block_matching {

constexpr int block = 16, reach = 3, moves = reach * reach;

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int down = pick(5, 30, 270, 400), across = pick(7, 40, 360, 500);
  int width = across * block, padded = width + reach - 1;
  std::vector<unsigned char> frame = integers<unsigned char>(down * block * width, 0, 255);
  std::vector<unsigned char> earlier =
      integers<unsigned char>((down * block + reach - 1) * padded, 0, 255);
  std::vector<unsigned short>& sums = output<unsigned short>(down * across * moves);

  double arithmetic() const override { return 3.0 * block * block * moves * down * across; }

  void verify() const override {
    for (const int i : sample(down * across * moves, 1 << 14)) {
      const int top = i / moves / across * block, left = i / moves % across * block;
      int sum = 0;
      for (int y = top; y < top + block; ++y)
        for (int x = left; x < left + block; ++x)
          sum += std::abs(frame[y * width + x] -
                          earlier[(y + i % moves / reach) * padded + x + i % reach]);
      expect_equal("sums", i, sums[i], sum);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto frame = on.read(w.frame, w.down * block, w.width);
  const auto earlier = on.read(w.earlier, w.down * block + reach - 1, w.padded);
  const auto sums = on.write(w.sums, w.down, w.across * moves);
  on.measure([&] {
    parallel_for_each(on.queue, sums.get_extent(), [=] KERNEL(index<2> i) {
      const int top = i[0] * block, left = i[1] / moves * block, move = i[1] % moves;
      unsigned short sum = 0;
      for (int y = top; y < top + block; ++y)
        for (int x = left; x < left + block; ++x) {
          const int difference = frame(y, x) - earlier(y + move / reach, x + move % reach);
          sum += difference < 0 ? -difference : difference;
        }
      sums[i] = sum;
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
#pragma omp parallel for
  for (int b = 0; b < w.down * w.across; ++b)
    for (int move = 0; move < moves; ++move) {
      const int top = b / w.across * block, left = b % w.across * block;
      const unsigned char* now = &w.frame[top * w.width + left];
      const unsigned char* then = &w.earlier[(top + move / reach) * w.padded + left + move % reach];
      int sum = 0;
      for (int y = 0; y < block; ++y, now += w.width, then += w.padded)
        for (int x = 0; x < block; ++x)
          sum += std::abs(now[x] - then[x]);
      w.sums[b * moves + move] = sum;
    }
}

#endif

} // namespace benchmark::block_matching

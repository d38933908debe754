/// \file
/// The products of all pairs of columns, in doubles. Half the threads leave at once, and the
/// others add up in global memory and mirror their result.

#pragma once

#include "sides/hc.h"

namespace benchmark::covariance {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int order = pick(48, 320, 2576, 4096), samples = pick(19, 100, 24, 128);
  std::vector<double> data = reals<double>(samples * order, -1, 1);
  std::vector<double>& result = output<double>(order * order);

  void verify() const override {
    for (const auto [y, x] : sample_grid(order, order)) {
      double sum = 0;
      for (int k = 0; k < samples; ++k)
        sum += data[k * order + y] * data[k * order + x];
      expect_near("result", y * order + x, result[y * order + x], sum, 1e-12);
    }
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int samples = w.samples;
  const auto data = on.read(w.data, samples, w.order);
  const auto result = on.write(w.result, w.order, w.order);
  on.measure([&] {
    parallel_for_each(on.queue, result.get_extent(), [=] KERNEL(index<2> i) {
      if (i[1] > i[0])
        return;
      result[i] = 0;
      for (int k = 0; k < samples; ++k)
        result[i] += data(k, i[0]) * data(k, i[1]);
      result(i[1], i[0]) = result[i];
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  constexpr int block = 16, height = 4; // A block divides the order.
#pragma omp parallel for schedule(dynamic)
  for (int top = 0; top < w.order; top += block)
    for (int left = 0, order = w.order; left <= top; left += block) {
      double whole[block][block];
      for (int first = 0; first < block; first += height) {
        double sums[height][block] = {};
        for (int k = 0; k < w.samples; ++k) {
          const double *own = &w.data[k * order + top + first], *others = &w.data[k * order + left];
#pragma omp simd simdlen(block)
          for (int x = 0; x < block; ++x)
#pragma unroll
            for (int y = 0; y < height; ++y)
              sums[y][x] += own[y] * others[x];
        }
        for (int y = 0; y < height; ++y)
          std::copy_n(sums[y], block, whole[first + y]);
      }
      for (int y = 0; y < block; ++y) {
        std::copy_n(whole[y], block, &w.result[(top + y) * order + left]);
        for (int x = 0; x < block; ++x)
          w.result[(left + y) * order + top + x] = whole[x][y];
      }
    }
}

#endif

} // namespace benchmark::covariance

/// \file
/// a = b + factor * c: memory bandwidth and nothing else.

#pragma once

#include "sides/amp.h"

namespace benchmark::triad {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(100'003, 1 << 17, 1 << 23, 1 << 26);
  float factor = 1.7f;
  std::vector<float> b = reals(count, -1, 1), c = reals(count, -1, 1);
  std::vector<float>& a = output<float>(count);

  void verify() const override {
    for (int i = 0; i < count; ++i)
      expect_near("a", i, a[i], b[i] + double{factor} * c[i], 4 * float_epsilon);
  }
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const auto b = on.read(w.b), c = on.read(w.c);
  const auto a = on.write(w.a);
  const float factor = w.factor;
  on.measure([&] {
    parallel_for_each(on.queue, a.extent, [=] KERNEL(index<1> i) { a[i] = b[i] + factor * c[i]; });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const float *b = w.b.data(), *c = w.c.data(), factor = w.factor;
  float* a = w.a.data();
#pragma omp parallel for simd firstprivate(a, b, c, factor)
  for (int i = 0; i < w.count; ++i)
    a[i] = b[i] + factor * c[i];
}

#endif

} // namespace benchmark::triad

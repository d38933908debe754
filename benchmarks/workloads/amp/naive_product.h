/// \file
/// A matrix product with one dot product for each element, straight from memory.

#pragma once

#include "workloads/amp/matrix_product.h"

namespace benchmark::naive_product {

struct workload : matrix_product::workload {
  explicit workload(scale size) : matrix_product::workload(size, 83) {}
};

#if defined(BENCHMARK_KERNELS)

inline void run_kernels(workload& w, device& on) {
  const int order = w.order;
  const auto a = on.read(w.a, order, order), b = on.read(w.b, order, order);
  const auto c = on.write(w.c, order, order);
  on.measure([&] {
    parallel_for_each(on.queue, c.extent, [=] KERNEL(index<2> element) {
      float sum = 0;
      for (int k = 0; k < order; ++k)
        sum += a(element[0], k) * b(k, element[1]);
      c[element] = sum;
    });
  });
}

#endif

} // namespace benchmark::naive_product

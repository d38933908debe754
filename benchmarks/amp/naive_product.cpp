#include "workloads/matrix_product.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void multiply(accelerator_view& view, const array_view<const float, 2>& a,
              const array_view<const float, 2>& b, const array_view<float, 2>& c) {
  const int order = a.extent[1];
  parallel_for_each(view, c.extent, [=](index<2> element) restrict(amp) {
    float sum = 0;
    for (int k = 0; k < order; ++k)
      sum += a(element[0], k) * b(k, element[1]);
    c[element] = sum;
  });
}

} // namespace

void run_amp(naive_product& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<const float, 2> a(workload.order, workload.order, workload.a);
  const array_view<const float, 2> b(workload.order, workload.order, workload.b);
  const array_view<float, 2> c(workload.order, workload.order, workload.c);

  watch.measure([&] {
    multiply(view, a, b, c);
    view.wait();
  });
  c.synchronize();
}

} // namespace benchmark

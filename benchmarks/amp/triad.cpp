#include "workloads/triad.h"

#include "amp/default_view.h"

#include <amp.h>

using namespace concurrency;

namespace benchmark {
namespace {

void add_scaled(accelerator_view& view, const array_view<float>& a,
                const array_view<const float>& b, const array_view<const float>& c, float factor) {
  parallel_for_each(view, a.extent, [=](index<1> i) restrict(amp) { a[i] = b[i] + factor * c[i]; });
}

} // namespace

void run_amp(triad& workload, const std::string& accelerator_path, stopwatch& watch) {
  accelerator_view view = default_view_of(accelerator_path);
  const array_view<float> a(workload.count, workload.a);
  const array_view<const float> b(workload.count, workload.b);
  const array_view<const float> c(workload.count, workload.c);

  watch.measure([&] {
    add_scaled(view, a, b, c, workload.factor);
    view.wait();
  });
  a.synchronize();
}

} // namespace benchmark

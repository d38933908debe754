/// \file
/// A program with one kernel. cuda.cu is its twin.
#include "report.h"

#include <amp.h>

int main() {
  std::vector<float> values(1 << 20, 2);
  const concurrency::array_view<float> view(values);
  concurrency::parallel_for_each(concurrency::accelerator(L"cuda:0").default_view, view.extent,
                                 [=](concurrency::index<1> i) restrict(amp) { view[i] += i[0]; });
  view.synchronize();
  return report(values);
}

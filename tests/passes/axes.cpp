// The axes along which kernels run, and the options that print a plan and skip a pass.
// RUN: $hcc -cpu -march=x86-64-v3 --print-after=plan -c $source -o code.o 2> plans
// RUN: FileCheck $source < plans
// RUN: $hcc -cpu -march=x86-64-v3 --skip-pass=panels,joined_tiles --print-after=plan \
// RUN:   -c $source -o code.o 2> plans
// RUN: FileCheck --check-prefix=SKIPPED $source < plans
#include <hc.hpp>

using grid = hc::array_view<float, 2>;

void launch(const grid& a, const grid& b, const grid& c, int n) {
  // CHECK: hcamp_kernel_0 runs 4 rows of 16 threads {{.*}} loads what its rows share once
  // SKIPPED: hcamp_kernel_0 runs
  // SKIPPED-NOT: panel
  hc::parallel_for_each(c.get_extent().tile(16, 16), [=](hc::tiled_index<2> t) [[hc]] {
    for (int k = 0; k < n; ++k)
      c[t.global] += a(t.global[0], k) * b(t.global[1], k);
  });

  // CHECK: hcamp_kernel_1 runs 4 rows of 16 threads {{.*}} loads what its rows share once
  hc::parallel_for_each(hc::extent<1>(n * n), [=](hc::index<1> i) [[hc]] {
    float sum = 0;
    for (int k = 0; k < n; ++k)
      sum += a(i[0] / n, k) * b(k, i[0] % n);
    c(0, i[0]) = sum;
  });

  // CHECK: hcamp_kernel_2 runs one thread at a time: its loop takes a vector
  hc::parallel_for_each(hc::extent<1>(n), [=](hc::index<1> row) [[hc]] {
    for (int k = 0; k < n; ++k)
      if (a(row[0], k) > 0)
        c(row[0], k) = b(row[0], k);
  });
}

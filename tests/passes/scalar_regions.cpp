// Kernels that vector code would slow down, beside similar ones that it speeds up.
// RUN: $hcc -cpu -march=x86-64-v3 -Rpass=hcamp -Rpass-missed=hcamp -c $source -o code.o 2> remarks
// RUN: FileCheck $source < remarks
#include <hc.hpp>

using grid = hc::array_view<int, 2>;

struct cell {
  float flows[19];
};

void launch(const grid& in, const grid& out, hc::array_view<cell> from, hc::array_view<cell> to,
            int length) {
  const hc::extent<1> rows(in.get_extent()[0]);

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} one thread at a time: side by side
  hc::parallel_for_each(rows, [=](hc::index<1> row) [[hc]] {
    for (int k = 0; k < length; ++k)
      ++out(row[0], in(row[0], k));
  });

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} runs {{[0-9]+}} threads at a time
  hc::parallel_for_each(rows, [=](hc::index<1> column) [[hc]] {
    for (int k = 0; k < length; ++k)
      if (in(k, column[0]) > 0)
        out(column[0], k) = 1;
  });

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} one thread at a time: side by side
  hc::parallel_for_each(rows, [=](hc::index<1> row) [[hc]] {
    int k = 0;
    while (k < length && in(row[0], k) != 0)
      ++k;
    out(0, row[0]) = k;
  });

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} runs 8 threads at a time
  hc::parallel_for_each(rows, [=](hc::index<1> row) [[hc]] {
    int sum = 0;
    for (int k = 0; k < row[0]; ++k)
      sum = 3 * sum + in(row[0], k) * in(0, k);
    out(0, row[0]) = sum;
  });

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} one thread at a time: side by side
  hc::parallel_for_each(rows, [=](hc::index<1> row) [[hc]] {
    for (int k = row[0] * row[0]; k < length; k += row[0] + 1)
      out(0, k) = 0;
  });

  // The threads go through their own arrays in step.
  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} runs 32 threads at a time
  hc::parallel_for_each(rows, [=](hc::index<1> row) [[hc]] {
    int keys[32];
    for (int k = 0; k < length; ++k)
      keys[k] = in(row[0], k);
    for (int k = 1; k < length; ++k) {
      const int key = keys[k];
      int place = k;
      for (; place > 0 && keys[place - 1] > key; --place)
        keys[place] = keys[place - 1];
      keys[place] = key;
    }
    for (int k = 0; k < length; ++k)
      out(row[0], k) = keys[k];
  });

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} one thread at a time: side by side
  hc::parallel_for_each(rows, [=](hc::index<1> i) [[hc]] { to[i] = from[i]; });

  // CHECK: scalar_regions.cpp:[[@LINE+1]]:{{.*}} runs {{[0-9]+}} threads at a time
  hc::parallel_for_each(rows, [=](hc::index<1> i) [[hc]] { to[i].flows[0] += from[i].flows[3]; });
}

// A thread's accesses along its own row move eight at a time, though the views may overlap. The
// other remarks are about the iterations that are left over.
// RUN: $hcc -cpu -march=x86-64-v3 -Rpass=hcamp -Rpass-missed=hcamp -c $source -o code.o 2> remarks
// RUN: FileCheck $source < remarks
#include <hc.hpp>

using grid = hc::array_view<float, 2>;

void launch(const grid& in, const grid& out, int rows, int length) {
  // CHECK-DAG: row_walks.cpp:[[@LINE+1]]:{{.*}} runs 8 threads at a time
  hc::parallel_for_each(hc::extent<1>(rows), [=](hc::index<1> row) [[hc]] {
    for (int k = 1; k < length; ++k)
      // CHECK-DAG: row_walks.cpp:[[@LINE+2]]:{{.*}} load of 8 neighbouring values
      // CHECK-DAG: row_walks.cpp:[[@LINE+1]]:{{.*}} store of 8 neighbouring values
      out(row[0], k) = out(row[0], k - 1) + in(row[0], k);
    for (int k = length - 1; k >= 0; --k)
      // CHECK-DAG: row_walks.cpp:[[@LINE+2]]:{{.*}} load of 8 neighbouring values
      // CHECK-DAG: row_walks.cpp:[[@LINE+1]]:{{.*}} store of 8 neighbouring values
      out(row[0], k) += in(row[0], k) / in(row[0], 0);
  });

  // A loop that only computes keeps its lanes, whatever follows it.
  // CHECK-DAG: row_walks.cpp:[[@LINE+1]]:{{.*}} runs 32 threads at a time
  hc::parallel_for_each(hc::extent<1>(rows), [=](hc::index<1> row) [[hc]] {
    float value = in(0, row[0]);
    for (int k = 0; k < rows; ++k)
      value = value * value + 1;
    for (int k = 0; k < length; ++k)
      if (in(row[0], k) > 0)
        out(row[0], k) = value;
  });
}

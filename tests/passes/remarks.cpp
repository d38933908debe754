// Remarks name the user's line, and show which way each kernel was widened. So do line tables.
// RUN: $hcc -cpu -march=x86-64-v4 -Rpass=hcamp -Rpass-missed=hcamp \
// RUN:   -Xclang -verify -g -S $source -o code.s
// RUN: FileCheck $source < code.s
#include <hc.hpp>

using hc::array_view;

void launch(array_view<float, 2> a, array_view<float, 2> b, array_view<int> keys, int distance) {
  // expected-remark@+1 {{the kernel runs 4 rows of 32 threads at a time on x86-64-v4}}
  hc::parallel_for_each(b.get_extent(), [=](hc::index<2> at) [[hc]] {
    float sum = 0;
    for (int k = 0; k < distance; ++k)
      sum += a(at[0], k) * a(k, at[1]);
    b[at] = sum;
  });

  // expected-remark@+1 {{the kernel runs 32 threads at a time}}
  hc::parallel_for_each(keys.get_extent(), [=](hc::index<1> i) [[hc]] {
    const int partner = keys[i[0] ^ distance];
    const float weight = a(0, partner); // expected-remark {{this load is a gather}}
    // expected-remark@+1 {{this atomic operation runs lane by lane}}
    hc::atomic_fetch_add(&keys[partner], static_cast<int>(weight));
  });

  // expected-remark@+1 {{one thread at a time: its loop differs in length between threads}}
  hc::parallel_for_each(keys.get_extent(), [=](hc::index<1> i) [[hc]] {
    float sum = 0;
    for (int k = keys[i]; k < keys[i + 1]; ++k)
      sum += a(1, k) * a(0, keys[k]);
    b(0, i[0]) = sum;
  });

  // CHECK-LABEL: hcamp_kernel_3.x86-64-v4":
  // CHECK-DAG: remarks.cpp:[[@LINE+4]]:
  // CHECK-DAG: vmovntps
  // expected-remark@+1 {{the kernel runs 32 threads at a time}}
  hc::parallel_for_each(b.get_extent(), [=](hc::index<2> at) [[hc]] {
    b[at] = a[at] * a[at]; // Large outputs bypass the caches.
  });
}

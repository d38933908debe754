// Remarks name the user's line, and show which way each kernel was widened. So do line tables.
// RUN: $hcc -cpu -march=x86-64-v4 -Rpass=hcamp -Rpass-missed=hcamp \
// RUN:   -Xclang -verify -g -S $source -o code.s
// RUN: FileCheck $source < code.s
#include <hc.hpp>

using hc::array_view;

void launch(array_view<float, 2> a, array_view<float, 2> b, array_view<int> keys, int distance) {
  // expected-remark@+1 {{8 rows of 32 threads at a time on x86-64-v4, and loads what its rows}}
  hc::parallel_for_each(b.get_extent(), [=](hc::index<2> at) [[hc]] {
    float sum = 0;
    for (int k = 0; k < distance; ++k)
      sum += a(at[0], k) * a(k, at[1]);
    b[at] = sum;
  });

  // expected-remark@+1 {{the kernel runs 32 threads at a time}}
  hc::parallel_for_each(keys.get_extent(), [=](hc::index<1> i) [[hc]] {
    const int partner = keys[i[0] ^ distance];
    // expected-remark@+1 {{each thread tests this index}}
    const float weight = a(0, partner); // expected-remark {{this load is a gather}}
    // expected-remark@+2 {{each thread tests this index}}
    // expected-remark@+1 {{this atomic operation runs lane by lane}}
    hc::atomic_fetch_add(&keys[partner], static_cast<int>(weight));
  });

  // expected-remark@+1 {{one thread at a time: side by side}}
  hc::parallel_for_each(keys.get_extent(), [=](hc::index<1> i) [[hc]] {
    float sum = 0;
    for (int k = keys[i]; k < keys[i + 1]; ++k)
      sum += a(1, k) * a(0, keys[k]); // expected-remark 3 {{each thread tests this index}}
    b(0, i[0]) = sum;
  });

  // CHECK-LABEL: hcamp_kernel_3.x86-64-v4":
  // CHECK-DAG: remarks.cpp:[[@LINE+4]]:
  // CHECK-DAG: vmovntps
  // expected-remark@+1 {{the kernel runs 32 threads at a time}}
  hc::parallel_for_each(b.get_extent(), [=](hc::index<2> at) [[hc]] {
    b[at] = a[at] * a[at]; // Large outputs bypass the caches.
  });

  // expected-remark@+1 {{in groups that take turns at its loop}}
  hc::parallel_for_each(hc::extent<1>(distance), [=](hc::index<1> own) [[hc]] {
    for (int i = own[0]; i < keys.get_extent()[0]; i += distance)
      ++keys[i];
  });

  // expected-remark@+1 {{16 threads at a time on x86-64-v4, column by column}}
  hc::parallel_for_each(b.get_extent(), [=](hc::index<2> at) [[hc]] {
    b[at] = a(at[1], 2 * at[0]); // expected-remark {{this load is a gather}}
  });

  // A wider group would always cross the end of a row of 16.
  // expected-remark@+1 {{the kernel runs 16 threads at a time}}
  hc::parallel_for_each(keys.get_extent(), [=](hc::index<1> i) [[hc]] {
    float sum = 0;
    for (int k = 0; k < distance; ++k)
      sum += a(k, i[0] % 16);
    b(0, i[0]) = sum;
  });

  // expected-remark@+1 {{one thread at a time: side by side}}
  hc::parallel_for_each(keys.get_extent(), [=](hc::index<1> i) [[hc]] {
    for (int k = 0; k < distance; ++k)
      if (a(i[0], k) > 0)
        b(i[0], k + 1) = b(i[0], k);
  });
}

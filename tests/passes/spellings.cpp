// Ways of writing a kernel that must get the plan of its plainest form.
// RUN: $hcc -cpu -march=x86-64-v3 --print-after=plan -c $source -o code.o 2> plans
// RUN: FileCheck $source < plans
#include <hc.hpp>

using grid = hc::array_view<float, 2>;

void launch(const grid& in, const grid& out, const hc::array_view<float>& flat, int n) {
  // CHECK-LABEL: hcamp_kernel_0 runs
  // CHECK-NOT: scattered
  // CHECK: runs in bands
  hc::parallel_for_each(out.get_extent(), [=](hc::index<2> i) [[hc]] {
    const int y = i[0], x = i[1];
    out[i] = in(y, x > 0 ? x - 1 : x) + in(y, x < n - 1 ? x + 1 : x);
  });

  // CHECK-LABEL: hcamp_kernel_1 runs
  // CHECK-NOT: scattered
  // CHECK: runs in bands
  hc::parallel_for_each(out.get_extent(), [=](hc::index<2> i) [[hc]] {
    float sum = 0;
    for (int offset = -2; offset <= 2; ++offset) {
      int x = i[1] + offset;
      if (x < 0)
        x += n;
      else if (x >= n)
        x -= n;
      sum += in(i[0], x);
    }
    out[i] = sum;
  });

  // Only the first element is gathered, before the loop.
  // CHECK-LABEL: hcamp_kernel_2 runs 8 threads
  // CHECK: scattered accesses: 1{{$}}
  hc::parallel_for_each(hc::extent<1>(n), [=](hc::index<1> row) [[hc]] {
    int best = 0;
    for (int k = 1; k < n; ++k)
      if (in(row[0], k) > in(row[0], best))
        best = k;
    flat[row] = static_cast<float>(best);
  });

  // CHECK-LABEL: hcamp_kernel_3 runs one thread at a time: its loop takes a vector
  hc::parallel_for_each(hc::extent<1>(n), [=](hc::index<1> row) [[hc]] {
    int count = 0;
    for (int k = 0; k <= row[0]; ++k)
      count += in(row[0], k) > 0 ? 1 : 0;
    flat[row] = static_cast<float>(count);
  });

  // The tile's size is given at run time, but its rows need no loop.
  // CHECK-LABEL: hcamp_kernel_4.1 runs
  // CHECK: unrolled groups: 2
  // CHECK-LABEL: hcamp_kernel_4.2 runs
  hc::parallel_for_each(flat.get_extent().tile(32), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static float cells[32];
    cells[t.local[0]] = flat[t.global];
    t.barrier.wait();
    flat[t.global] -= cells[0];
  });
}

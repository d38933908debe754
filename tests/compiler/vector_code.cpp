// With no -O, a kernel with a loop, a branch and a barrier becomes vector code for each instruction
// set, and uses the GPU's shared memory and barrier.
// RUN: $hcc -std=c++amp -S $source -o $tmp/code.s
// RUN: FileCheck $source < $tmp/code.s
#include <amp.h>

// CHECK-LABEL: hcamp_kernel_0.scalar:
// CHECK-NOT: mulps
// CHECK: mulss
// CHECK-LABEL: "hcamp_kernel_0.x86-64":
// CHECK: mulps {{.*}}%xmm
// CHECK-LABEL: "hcamp_kernel_0.x86-64-v3":
// CHECK: vmulps {{.*}}%ymm
// CHECK-LABEL: "hcamp_kernel_0.x86-64-v4":
// CHECK: vmulps {{.*}}%zmm
// CHECK: .entry hcamp_kernel_0{{.*}}.shared{{.*}}ld.global{{.*}}bar.sync
void grow(const concurrency::array_view<float>& values) {
  parallel_for_each(values.extent.tile<64>(), [=](concurrency::tiled_index<64> t) restrict(amp) {
    tile_static float shared[64];
    shared[t.local[0]] = values[t];
    t.barrier.wait();
    float value = shared[63 - t.local[0]];
    while (value < 1000)
      value *= value;
    values[t] = value;
  });
}

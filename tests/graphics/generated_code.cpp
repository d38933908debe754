// Kernels that use short vectors and textures become vector code, and the headers raise no warning
// in any standard.
// RUN: $hcc -std=c++amp -cpu -march=x86-64-v3 -S $source -o code.s
// RUN: FileCheck $source < code.s
// RUN: for standard in 11 20; do
// RUN:   $hcc -fsyntax-only -std=c++$standard -Wall -Wextra -Werror \
// RUN:     --no-system-header-prefix={amp,hc} $source
// RUN: done
#include <amp_graphics.h>
using namespace concurrency;
using namespace concurrency::graphics;

// CHECK-LABEL: "hcamp_kernel_0.x86-64-v3":
// CHECK: vdivps {{.*}}%ymm
void divide(const array_view<float_4>& points, const array_view<const int_2>& steps) {
  parallel_for_each(points.extent,
                    [=](index<1> i) restrict(amp) { points[i].zx /= float_2(steps[i] + 1); });
}

// CHECK-LABEL: "hcamp_kernel_1.x86-64-v3":
// CHECK: vroundps {{.*}}%ymm
void shrink(const unsigned char* pixels, unsigned bytes, texture<unorm_4, 2>& small) {
  const texture<unorm_4, 2> large(small.extent * 2, pixels, bytes, 8);
  const texture_view<const unorm_4, 2> from(large);
  const texture_view<unorm_4, 2> to(small);
  parallel_for_each(to.extent, [=](index<2> i) restrict(amp) {
    to.set(i, from.sample((float_2(i[1], i[0]) + 0.5F) / float_2(to.extent[1], to.extent[0])));
  });
}

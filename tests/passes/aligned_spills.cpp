// Values that outlive a call go to the stack, where none may straddle two cache lines.
// RUN: $hcc -cpu -O2 -march=x86-64-v3 -S $source -o code.s
// RUN: FileCheck $source < code.s --implicit-check-not='vmovups %ymm{{.*}}Spill'
// CHECK: vmovaps %ymm{{.*}}Spill
#include <hc.hpp>
#include <hc_math.hpp>

void launch(const hc::array_view<float>& values) {
  hc::parallel_for_each(values.get_extent(), [=](hc::index<1> i) [[hc]] {
    values[i] += hc::precise_math::tan(values[i]);
  });
}

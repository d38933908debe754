// A long chain of arithmetic runs in four registers, and only host code is scheduled anew.
// RUN: $hcc -cpu -O2 -march=x86-64-v3 -Rpass=hcamp -Xclang -verify -c $source -o code.o \
// RUN:   -mllvm -opt-bisect-limit=-1 2> passes.txt
// RUN: FileCheck $source < passes.txt \
// RUN:   --implicit-check-not='Machine Instruction Scheduler on function (hcamp'
// CHECK-DAG: Machine Instruction Scheduler on function (launch)
// CHECK-DAG: Instruction Selection on function (hcamp_kernel_0.x86-64-v3)
#include <hc.hpp>
#include <hc_math.hpp>

extern "C" void launch(const hc::array_view<float>& values) {
  // expected-remark@+1 {{the kernel runs 32 threads at a time}}
  hc::parallel_for_each(values.get_extent(), [=](hc::index<1> i) [[hc]] {
    values[i] = hc::precise_math::exp(hc::precise_math::log(values[i]) / 3);
  });
}

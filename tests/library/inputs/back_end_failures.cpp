// A GPU back end that cannot compile a kernel says so at its line. Other kernels and targets get code.
// RUN: $hcc -hc -march=x86-64-v2 --offload-arch=gfx906 -c "$source" -o first.o 2> warnings
// RUN: FileCheck "$source" --implicit-check-not=warning: --implicit-check-not=0x < warnings
// RUN: grep -aq 'entry hcamp_kernel_1' first.o
// RUN: grep -aq 'entry hcamp_kernel_2' first.o
// RUN: grep -aq 'hcamp_kernel_2\.kd' first.o
// RUN: $hcc first.o -latomic -o program
// RUN: on_each_accelerator ./program
#include <hc.hpp>
#include <pinned_vector.hpp>

int main() {
  const hc::array_view<__int128> cells(4);
  for (int i = 0; i < 4; ++i)
    cells[i] = i;

  // A library call.
  // CHECK: :[[@LINE+2]]:{{.*}} warning: this kernel will not run on NVIDIA GPUs: {{.*}} '__atomic_load_16'
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this kernel will not run on gfx906: {{.*}} '__atomic_load_16'
  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] {
    cells[0] = __atomic_load_n(&cells[1], __ATOMIC_RELAXED) + 10;
  });

  // A crash of one back end.
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this kernel will not run on gfx906: LLVM's AMDGPU back end fails
  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] {
    cells[1] = reinterpret_cast<long>(__builtin_frame_address(0));
  });

  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] { cells[2] += cells[3]; });

  // These need help from hcamp.
  const hc::array_view<char> bytes(4);
  hc::pinned_vector<short> shorts(2);
  hc::parallel_for_each(hc::extent<1>(2), [=, raw = shorts.data()](hc::index<1>) [[hc]] {
    __atomic_fetch_sub(&bytes[1], 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(raw, static_cast<short>(static_cast<double>(cells[2])), __ATOMIC_RELAXED);
  }).wait();
  return shorts[0] == 10 && cells[0] == 11 && cells[2] == 5 ? 0 : 1;
}

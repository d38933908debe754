// Objects hold no path of the machine that built them, and the link finds its own tools.
// RUN: mkdir build; cd build; flags='-O2 -march=x86-64-v2 -w'
// RUN: $hcc $flags --offload-arch=gfx90a -c $tmp/src/kernel.cpp $tmp/src/callee.cpp
// RUN: not grep -aoE "$tmp|$(realpath "$(dirname $hcc)/..")|/usr/|/opt/|include/hcamp" kernel.o callee.o
// RUN: $hcc kernel.o callee.o -o program
// RUN: ./program | FileCheck $source -DFOLDER=src
// CHECK: the kernel at [[FOLDER]]/kernel.cpp:{{[0-9]+}}
// CHECK-SAME: a thread aborted at [[FOLDER]]/callee.cpp:{{[0-9]+}}

// The link's own options name the libraries.
// RUN: not $hcc kernel.o callee.o --rocm-device-lib-path=absent 2>&1 | grep "'absent/ocml.bc'"
// RUN: mkdir -p toolkit/libdevice; echo broken >toolkit/libdevice/libdevice.10.bc
// RUN: $hcc kernel.o callee.o --cuda-path=toolkit 2>&1 | grep 'will not run on NVIDIA GPUs.*--cuda-path'

// -g keeps whole paths.
// RUN: $hcc $flags -cpu -g $tmp/src/kernel.cpp $tmp/src/callee.cpp -o program
// RUN: ./program | FileCheck $source -DFOLDER=$tmp/src

// With -ffile-prefix-map, a copy of the tree gives the same objects.
// RUN: cp -r $tmp/src $tmp/build $tmp/..; for root in $tmp $(dirname $tmp); do cd $root/build
// RUN:   $hcc $flags -cpu -g -ffile-prefix-map=$root=/tree -c $root/src/kernel.cpp $root/src/callee.cpp
// RUN: done
// RUN: cmp kernel.o $tmp/build/kernel.o; cmp callee.o $tmp/build/callee.o
// RUN: $hcc kernel.o callee.o -o program
// RUN: ./program | FileCheck $source -DFOLDER=/tree/src

//--- src/kernel.cpp
#include <hc.hpp>

#include <cstdio>

float root_of(float x) [[hc]];

int main() {
  const hc::array_view<float> roots(64);
  try {
    hc::parallel_for_each(roots.get_extent().tile(64), [=](hc::tiled_index<1> t) [[hc]] {
      tile_static float part[64];
      part[t.local[0]] = root_of(t.local[0] - 1);
      t.barrier.wait();
      roots[t.global] = part[63 - t.local[0]];
    }).wait();
  } catch (const std::exception& failure) {
    std::puts(failure.what());
  }
}

//--- src/callee.cpp
#include <hc_math.hpp>

#include <cstdlib>

float root_of(float x) [[hc]] {
  if (x < 0)
    std::abort();
  return hc::precise_math::cbrt(x);
}

int never_called() [[hc]] { return std::rand(); }

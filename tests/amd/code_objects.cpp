// clang-format off
// What hcc builds for AMD GPUs, and how it chooses them.
// RUN: unset HCC_AMDGPU_TARGET HSA_OVERRIDE_GFX_VERSION; export HCAMP_MACHINE_ROOT=$tmp
// RUN: extract=${source%/*}/extract
// RUN: $hcc -c -march=x86-64-v2 --cuda-path= -w kernels.cpp --amdgpu-target=fiji -amdgpu-target=gfx900 \
// RUN:   --offload-arch=gfx906:xnack- --offload-arch=gfx908,gfx90a,gfx942,gfx1030,gfx1100,gfx1100
// RUN: $extract kernels.o all
// RUN: for gpu in 803 900 906 908 90a 942 1030 1100; do
// RUN:   llvm-readelf -h --dyn-syms --notes all.gfx$gpu.hsaco |
// RUN:     FileCheck $source --check-prefix=OBJECT -DLANES=$((${#gpu} == 3 ? 64 : 32)) \
// RUN:       --implicit-check-not=hidden_ --implicit-check-not='UND {{.}}'
// RUN:   llvm-objdump -d all.gfx$gpu.hsaco |
// RUN:     FileCheck $source --check-prefixes=CODE,CODE${#gpu} --implicit-check-not=s_swappc; done
// OBJECT:      ABI Version: 2
// OBJECT:      .group_segment_fixed_size: 1024
// OBJECT:      .private_segment_fixed_size: 0
// OBJECT:      .symbol: hcamp_kernel_0.kd
// OBJECT:      .wavefront_size: [[LANES]]
// OBJECT:      .symbol: hcamp_kernel_1.kd
// OBJECT:      .wavefront_size: 64
// OBJECT:      .private_segment_fixed_size: 0
// OBJECT:      .symbol: hcamp_kernel_2.kd
// CODE-LABEL:  <hcamp_kernel_0>:
// CODE:        v_sin_f32
// CODE:        ds_{{write|store}}_b32
// CODE:        s_barrier
// CODE:        ds_{{read|load}}_b32
// CODE:        _atomic_add
// CODE-LABEL:  <hcamp_kernel_1>:
// CODE-NOT:    s_barrier
// CODE3:       ds_bpermute_b32
// CODE4-NOT:   ds_bpermute_b32
// CODE4:       ds_{{read|load}}_b32
// CODE-NOT:    s_barrier
// CODE-LABEL:  <hcamp_kernel_2>:
// CODE:        v_fma_f64
//
// PCIe carries only add, swap and compare-and-swap to the host. gfx11 counts cycles in 20 bits.
// RUN: $hcc -c -march=x86-64-v2 --cuda-path= -w host_atomics.cpp --offload-arch=gfx906,gfx1100
// RUN: $extract host_atomics.o host
// RUN: for gpu in 906 1100; do llvm-objdump -d host.gfx$gpu.hsaco | sed '/_fallback>:/,/^$/d' |
// RUN:   FileCheck $source --check-prefixes=HOST,HOST$gpu --implicit-check-not=_atomic_ \
// RUN:     --implicit-check-not=SHADER_CYCLES; done
// HOST-LABEL:  <hcamp_kernel_0>:
// HOST:        _atomic_add
// HOST-COUNT-5: _atomic_cmpswap
// HOST:        _atomic_add
// HOST:        _atomic_or
// HOST-LABEL:  <hcamp_kernel_1>:
// HOST906:     s_memtime
// HOST906:     s_memrealtime
// HOST1100-COUNT-2: MSG_RTN_GET_REALTIME
//
// Unoptimised, and finished by the link. A kernel that the hardware cannot hold gets a warning.
// RUN: $hcc -O0 --offload-arch=gfx803 -c caller.cpp callee.cpp 2>&1 |
// RUN:   FileCheck $source --check-prefix=LARGE
// LARGE: will not run on gfx803: its local variables take 16{{[0-9]+}} bytes
// RUN: $hcc caller.o callee.o -o linked; ./linked
// RUN: LC_ALL=C grep -obUaP '\x7fELF\x02\x01\x01\x40' linked | wc -l | grep -x 1
// RUN: not grep -c hidden_global_offset linked
//
// RUN: targets() { $hcc -### -c callee.cpp "$@" 2>&1 | tr '"' '\n' |
// RUN:   sed -n 's/.*\(warning.*\|amdgpu=gfx.*\)/\1/p' | tr '\n' ' '; echo .; }
// RUN: node() { mkdir -p sys/class/kfd/kfd/topology/nodes/$1
// RUN:   printf 'simd_count 4\ngfx_target_version %s\n' $2 > sys/class/kfd/kfd/topology/nodes/$1/properties; }
// RUN: set +x; { targets; not $hcc -c callee.cpp --offload-arch=native
// RUN:   node 0 0; node 1 90010; node 2 100306; node 3 90010
// RUN:   targets; targets --offload-arch=gfx900; targets --offload-arch=native,gfx900
// RUN:   HCC_AMDGPU_TARGET=gfx803,gfx906 targets; HSA_OVERRIDE_GFX_VERSION=10.3.0 targets
// RUN:   targets -cpu --offload-arch=gfx900; targets --offload-arch=none; targets --rocm-path=absent
// RUN:   node 3 90500; targets
// RUN:   for wrong in gfx950 gfx600 gfx9-generic sm_70 ''; do not $hcc -c callee.cpp --offload-arch=$wrong; done
// RUN:   not $hcc -c callee.cpp --offload-arch=gfx900 --rocm-device-lib-path=.
// RUN:   echo text > ocml.bc; not $hcc -c callee.cpp --offload-arch=gfx900 --rocm-device-lib-path=.
// RUN: } 2>&1 | FileCheck $source --check-prefix=CHOICE --match-full-lines
// CHOICE:      .
// CHOICE-NEXT: hcc: error: the target 'native' needs an AMD GPU in this machine; {{.*}}
// CHOICE-NEXT: amdgpu=gfx1036 amdgpu=gfx90a .
// CHOICE-NEXT: amdgpu=gfx900 .
// CHOICE-NEXT: amdgpu=gfx1036 amdgpu=gfx900 amdgpu=gfx90a .
// CHOICE-NEXT: amdgpu=gfx803 amdgpu=gfx906 .
// CHOICE-NEXT: amdgpu=gfx1030 .
// CHOICE-NEXT: .
// CHOICE-NEXT: .
// CHOICE-NEXT: warning: building no code for this machine's gfx1036, gfx90a: {{.*}} install rocm-device-libs{{[^=]*}}
// CHOICE-NEXT: warning: building no code for this machine's gfx950: {{.*}} amdgpu=gfx1036 amdgpu=gfx90a .
// CHOICE-COUNT-5: hcc: error: '{{.*}}' is no AMD GPU that hcc can build for; {{.*}} gfx90a, {{.*}}
// CHOICE-NEXT: hcc: error: {{.*}} ('./ocml.bc': No such file or directory); install rocm-device-libs, {{.*}}
// CHOICE-NEXT: hcc: error: {{.*}} ('./ocml.bc': it is not LLVM bitcode); {{.*}}

//--- kernels.cpp
#include <hc.hpp>
#include <hc_math.hpp>

void launch(const hc::array_view<float>& reals, const hc::array_view<int>& counts) {
  hc::parallel_for_each(reals.get_extent().tile(256), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static float part[256];
    part[t.local[0]] = hc::fast_math::sin(reals[t.global]);
    t.barrier.wait();
    hc::atomic_fetch_add(&counts[0], static_cast<int>(part[255 - t.local[0]]));
  });
  hc::parallel_for_each(counts.get_extent(), [=](hc::index<1> i) [[hc]] {
    counts[i] = hc::__shfl(counts[i], counts[i]) + hc::__any(counts[i]);
  });
  hc::parallel_for_each(reals.get_extent(), [=](hc::index<1> i) [[hc]] {
    double whole;
    reals[i] = hc::precise_math::modf(hc::precise_math::exp(double{reals[i]}), &whole) + whole;
  });
}

//--- host_atomics.cpp
#include <hc.hpp>

void launch(int* cells, std::uint64_t* times, const hc::array_view<int>& own) {
  hc::parallel_for_each(own.get_extent(), [=](hc::index<1> i) [[hc]] {
    int* const cell = &cells[i[0]];
    int value = hc::atomic_fetch_sub(cell, i[0]);
    value = hc::atomic_fetch_and(cell, value);
    value = hc::atomic_fetch_or(cell, value);
    value = hc::atomic_fetch_xor(cell, value);
    value = hc::atomic_fetch_max(cell, value);
    value = __atomic_fetch_or(cell, value, __ATOMIC_RELAXED);
    hc::atomic_fetch_or(&own[i], value + hc::atomic_fetch_or(cell, 0));
  });
  hc::parallel_for_each(own.get_extent(), [=](hc::index<1>) [[hc]] {
    times[0] = hc::__cycle_u64();
    times[1] = hc::__clock_u64();
  });
}

//--- caller.cpp
#include <hc.hpp>

int pick(const int* values, int place) [[hc]];

int main(int argc, char**) {
  const hc::array_view<int> result(1);
  hc::parallel_for_each(hc::accelerator(L"ref").get_default_view(), result.get_extent(),
                        [=](hc::index<1> i) [[hc]] {
                          const int values[] = {argc + 4, argc + 5};
                          result[i] = pick(values, argc);
                        });
  if (argc > 1)
    hc::parallel_for_each(result.get_extent(), [=](hc::index<1> i) [[hc]] {
      volatile int large[40000];
      large[argc] = 1;
      result[i] = large[i[0]];
    });
  return result[0] - 6;
}

//--- callee.cpp
int pick(const int* values, int place) [[hc]] { return values[place]; }

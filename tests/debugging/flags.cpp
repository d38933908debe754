// Clang's usual options work with a kernel in the file, or get a clear message.
// RUN: works() { $hcc -march=x86-64-v2 "$@" kernel.cpp -o program 2>&1 | count 0; ./program; }
// RUN: code() { llvm-objdump -d program | sed -n '/<hcamp_kernel_0.x86-64-v2>:/,/^$/p'; }

// The distributions' defaults, which also harden the kernel's code.
// RUN: works -O2 -g3 -gz -gsplit-dwarf -D_FORTIFY_SOURCE=3 -D_GLIBCXX_ASSERTIONS -fno-plt \
// RUN:   -fstack-protector-all -fstack-clash-protection -fcf-protection -fno-omit-frame-pointer \
// RUN:   -ftrivial-auto-var-init=pattern -Wl,-z,relro,-z,now
// RUN: code | FileCheck $source --check-prefix=HARDENED
// HARDENED: endbr64
// HARDENED: movq %rsp, %rbp
// HARDENED: __stack_chk_fail
// RUN: with_status ./program beyond the array 2>&1 | FileCheck $source --check-prefix=ASSERTION
// ASSERTION: the assertion '__n < this->size()' does not hold

// RUN: works -Os -DNDEBUG -flto=thin -fuse-ld=lld -ffast-math -fvisibility=hidden -fno-rtti \
// RUN:   -ffunction-sections -Wl,--gc-sections -fno-pie -no-pie
// RUN: works -O3 -pg -gdwarf-4 -fno-builtin -funsigned-char -fshort-enums -fwrapv -fno-exceptions
// RUN: code | FileCheck $source --check-prefix=PROFILED
// PROFILED: mcount
// RUN: works -Og -g -ftrapv -D_GLIBCXX_DEBUG -flto -fuse-ld=lld
// RUN: with_status ./program overflow 2>&1 | FileCheck $source --check-prefix=TRAP
// TRAP: status 132

// RUN: $hcc -march=x86-64-v2 -O1 -ffp-model=strict -finstrument-functions -fprofile-generate \
// RUN:   -fno-tree-vectorize -fmodules kernel.cpp -o program 2>&1 |
// RUN:   FileCheck $source --check-prefix=HOST --implicit-check-not=warning:
// RUN: ./program
// HOST: warning: '-fmodules' is ignored
// HOST: warning: '-ffp-model' does not apply to kernels, which round to the nearest
// HOST: warning: '-finstrument-functions' does not apply to kernels
// HOST: warning: '-fprofile-generate' does not apply to kernels
// HOST: warning: '-fno-vectorize' does not apply to kernels; -O0 leaves them unoptimised
// RUN: $hcc -fsanitize=memory --check-kernels -c kernel.cpp 2>&1 | FileCheck $source --check-prefix=MEMORY
// MEMORY: warning: '-fsanitize=memory' does not apply to kernels or to libhcamp
// MEMORY: warning: '-fsanitize' does not apply to kernels that are built with --check-kernels
// RUN: not $hcc -static kernel.cpp 2>&1 | FileCheck $source --check-prefix=STATIC
// STATIC: error: '-static' is not supported: libhcamp is a shared library
// RUN: not $hcc -m32 -c kernel.cpp 2>&1 | FileCheck $source --check-prefix=NARROW
// NARROW: error: '-m32' is not supported

//--- kernel.cpp
#include <hc.hpp>

#include <array>
#include <climits>
#include <cmath>
#include <cstring>

int main(int count, char**) {
  float host[128];
  for (int i = 0; i < 128; ++i)
    host[i] = i;
  const hc::array_view<float> data(128, host);
  hc::parallel_for_each(data.get_extent().tile(64), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static float mirror[64];
    const std::array<int, 4> numbers = {1, 2, 3, INT_MAX};
    int copied[4];
    std::memcpy(copied, numbers.data(), count * sizeof(int));
    mirror[t.local[0]] = data[t.global] * std::sqrt(4.0f * copied[0]);
    t.barrier.wait();
    data[t.global] = mirror[63 - t.local[0]] + (numbers[count + 1] + 1);
  }).get();
  return std::lround(data[1]) == 128 ? 0 : 1;
}

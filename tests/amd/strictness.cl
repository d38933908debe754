// The fake ROCr lets a sound client through, and stops each client that breaks one rule.
// RUN: build() { name=$1; shift
// RUN:   clang -target amdgcn-amd-amdhsa -mcpu=gfx906 -mcode-object-version=4 -nogpulib -O2 \
// RUN:     -cl-no-stdinc $source -o $name.hsaco "$@"; }
// RUN: build sound; build hidden -O0; build version5 -mcode-object-version=5
// RUN: build other -mcpu=gfx900
// RUN: build undefined -DUNDEFINED -Wl,--unresolved-symbols=ignore-all
// RUN: "$FAKES/broken-clients"

#ifdef UNDEFINED
extern __attribute__((visibility("default"))) constant int elsewhere;
#else
constant int elsewhere = 1;
#endif

__attribute__((amdgpu_flat_work_group_size(1, 256)))
kernel void add(global int* numbers, long amount) {
  volatile local int shared[64];
  shared[__builtin_amdgcn_workitem_id_x()] = elsewhere;
  numbers[0] += amount + shared[amount];
}

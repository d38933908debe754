// Objects that earlier releases built still link and run, alone and beside today's. Never rebuild
// them. Those of format_1/ are from commit 7c37b62, with -O2 -march=x86-64-v2 and -cpu or,
// for amd_kernels.o, --offload-arch=gfx90a --cuda-path=.
// RUN: old=$(dirname $source)/format_1
// RUN: $hcc $old/kernels.o $old/callee.o -o old
// RUN: on_each_accelerator ./old
// RUN: $hcc -O2 -cpu -c $old/kernels.cpp $old/callee.cpp
// RUN: $hcc $old/kernels.o callee.o -o old_caller
// RUN: on_each_accelerator ./old_caller
// RUN: $hcc kernels.o $old/callee.o -o old_callee
// RUN: on_each_accelerator ./old_callee

// They name the tools of the machine that built them, which the link must not run.
// RUN: sed 's|/ld[.]lld|/absent|' $old/amd_kernels.o > elsewhere.o; grep -q /absent elsewhere.o
// RUN: $hcc elsewhere.o $old/callee.o -o old_amd
// RUN: on_each_accelerator ./old_amd
// RUN: kernels() { grep -aoE 'amdhsa[.]kernels' "$1" | wc -l; }
// RUN: test "$(kernels old_amd)" -gt "$(kernels elsewhere.o)"

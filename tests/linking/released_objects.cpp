// Objects that earlier releases built still link and run, alone and beside today's. Never rebuild
// them. Those of format_1/ are from commit 7c37b62, with -O2 -cpu -march=x86-64-v2.
// RUN: old=$(dirname $source)/format_1
// RUN: $hcc $old/kernels.o $old/callee.o -o old
// RUN: on_each_accelerator ./old
// RUN: $hcc -O2 -cpu -c $old/kernels.cpp $old/callee.cpp
// RUN: $hcc $old/kernels.o callee.o -o old_caller
// RUN: on_each_accelerator ./old_caller
// RUN: $hcc kernels.o $old/callee.o -o old_callee
// RUN: on_each_accelerator ./old_callee

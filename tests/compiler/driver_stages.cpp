// Each stage of a build gives a program that works.
//
// RUN: $hcc -Werror -E -DVALUE=7 -I include program.cpp -o preprocessed.ii
// RUN: $hcc -Werror -S -Os -g preprocessed.ii -o program.s
// RUN: FileCheck --check-prefix=ASSEMBLY "$source" < program.s
// RUN: $hcc -Werror -c program.s
// RUN: $hcc -Werror -hc -std=c++amp -O2 -DUNUSED -Iinclude program.o -o program
// RUN: on_each_accelerator ./program
// ASSEMBLY: {{^}}hcamp_kernel_0{{.*}}:
// ASSEMBLY: .loc {{.*}} program.cpp:
//
// RUN: strings program | FileCheck --check-prefix=PTX "$source"
// RUN: ldd program | FileCheck --check-prefix=LIBRARIES --implicit-check-not={LLVM,clang,cuda} "$source"
// PTX: .entry hcamp_kernel_0
// LIBRARIES: libhcamp.so
//
// RUN: echo '-c -MD "-DVALUE=(3 + 4)" -I include -std=c++11 -std=c++amp' > options
// RUN: $hcc -Werror @options -O3 -march=native -flto -fopenmp-simd -x c++ - -o piped.o < program.cpp
// RUN: FileCheck --check-prefix=DEPENDENCIES "$source" < piped.d
// RUN: llvm-ar rc libprogram.a piped.o
// RUN: $hcc -Werror -O3 -flto -L. -lprogram -o program
// RUN: on_each_accelerator ./program
// DEPENDENCIES-DAG: include/host.h
// DEPENDENCIES-DAG: include/kernel.h
//
// RUN: mkdir 'my sources'
// RUN: { printf '\xef\xbb\xbf'; sed -n '/./s/$/\r/p' program.cpp; } > 'my sources/from windows.cpp'
// RUN: $hcc -Werror -O1 -g -fsanitize=address,undefined -DVALUE=7 -Iinclude 'my sources/from windows.cpp'
// RUN: ASAN_OPTIONS=detect_leaks=0 on_each_accelerator ./a.out

//--- include/host.h
#define FROM_HEADER 0
//--- include/kernel.h
#define FROM_HEADER 0
//--- program.cpp
#include <amp.h>
#include <cstring>
#if __HCC_ACCELERATOR__
#include "kernel.h"
#else
#include "host.h"
#endif
using namespace concurrency;

int main() {
  array_view<int> out(100);
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) { out[i] = VALUE * i[0] + FROM_HEADER; });
  return out[99] != 7 * 99;
}

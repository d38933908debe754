// -E and -M see the kernels' side of a file too, so caches notice an edit there.
//
// RUN: export CCACHE_DIR=$tmp/cache CCACHE_CONFIGPATH=$tmp/ccache.conf
// RUN: flags='-cpu -march=x86-64 -Werror'
// RUN: edit() { sed -i "$1" $2; touch -d '1 minute ago' $2; }
// RUN: gives() { ccache $hcc $flags -c program.cpp; $hcc program.o; ./a.out | grep -x "$1"; }
// RUN: counted() { ccache --print-stats | grep -x "$1.$2"; }
// RUN: echo 'sloppiness = include_file_ctime' > ccache.conf; touch -d '1 minute ago' *.h *.cpp
// RUN: gives '11 12'; gives '11 12'; counted direct_cache_hit 1
// RUN: edit s/10/20/ kernel.h; gives '21 22'
// RUN: echo 'direct_mode = false' >> ccache.conf
// RUN: edit 's/+ 1;/+ 3;/' program.cpp; gives '23 22'; gives '23 22'; counted preprocessed_cache_hit 1
//
// The output alone gives the right kernels, as distcc and icecream need.
// RUN: $hcc -E program.cpp -o plain.ii
// RUN: $hcc -E -frewrite-includes program.cpp -o whole.cpp
// RUN: $hcc -MM program.cpp | grep kernel.h
// RUN: rm kernel.h
// RUN: for text in plain.ii whole.cpp; do $hcc $flags $text; ./a.out | grep -x '23 22'; done
//
// A fault on that side counts only if kernels are compiled.
// RUN: $hcc -E program.cpp -o broken.ii
// RUN: not $hcc -fsyntax-only broken.ii 2>&1 | grep "__HCC_ACCELERATOR__ is defined: 'kernel.h' file not found"
//
// A file with one side keeps Clang's output.
// RUN: for form in -P -MM; do cmp <($hcc -E $form plain.cpp) <(clang++ -E $form plain.cpp); done
// RUN: $hcc -E -dM plain.cpp | grep '^#define __HCC_CPU__'
// RUN: $hcc -E -P -x c++ - <<< 'side __HCC_CPU__' | FileCheck $source
// CHECK: side 1
// CHECK: side __HCC_CPU__

//--- plain.cpp
#define TWICE(x) x x
TWICE(;)

//--- kernel.h
#define BASE 10

//--- program.cpp
#include <hc.hpp>
#include <cstdio>
#ifdef __HCC_CPU__
#define BASE 0
#else
#include "kernel.h"
#endif

int first() [[hc]] [[cpu]] {
#if __HCC_ACCELERATOR__
  return BASE + 1;
#else
  return 0;
#endif
}

#define STORE(at, value) hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] { out[at] = value; })

int main() {
  hc::array_view<int> out(2);
  STORE(0, first() + 0 * BASE); STORE(1, BASE + 2);
  std::printf("%d %d\n", out[0], out[1]);
}

// hcc refuses bad arguments by name, and leaves files without kernels to Clang.
//
// RUN: { not $hcc; not $hcc absent.cpp; not $hcc plain.cpp -o; not $hcc --no-such-option plain.cpp
// RUN:   not $hcc --cuda-path=/absent plain.cpp; not $hcc --offload-arch=gfx1 plain.cpp
// RUN:   not $hcc -save-temps plain.cpp
// RUN: } 2>&1 | FileCheck "$source"
// CHECK: error: no input files
// CHECK: error: no such file or directory: 'absent.cpp'
// CHECK: error: argument to '-o' is missing
// CHECK: error: unknown argument: '--no-such-option'
// CHECK: error: '/absent' is no CUDA toolkit
// CHECK: error: 'gfx1' is no AMD GPU that hcc can build for
// CHECK: error: '-save-temps' is not supported
//
// RUN: $hcc -O2 -S plain.cpp -o ours.s
// RUN: clang++ -O2 -S plain.cpp -o theirs.s
// RUN: cmp ours.s theirs.s
// RUN: $hcc -Werror -c plain.c
// RUN: $hcc -Werror -c -x c -std=c99 plain.c
// RUN: $hcc -Werror -x c plain.c -x c++ plain.cpp -o program
// RUN: ./program
// RUN: : > empty.cpp
// RUN: $hcc -Werror -c empty.cpp
// RUN: $hcc -fsyntax-only -std=c++11 -std=c++amp -DSTANDARD=201103 standard.cpp
// RUN: $hcc -fsyntax-only -std=c++amp -std=c++14 -DSTANDARD=201402 standard.cpp
// RUN: $hcc -fsyntax-only -std=c++amp -DSTANDARD=201703 standard.cpp
//
// RUN: not $hcc -fsyntax-only broken.cpp 2>&1 | FileCheck --check-prefix=BROKEN "$source"
// BROKEN: {{^}}1 error generated.{{$}}
//
// RUN: $hcc --cuda-path= -Werror math.cpp -o program
// RUN: on_each_accelerator ./program

//--- plain.c
int from_c(int* restrict value) { return *value; }

//--- plain.cpp
extern "C" int from_c(int*);
template <class T> struct stream;
template <class T> int operator<<(stream<T>, int x) { return x; }
template <class T> struct stream { friend int operator<<<T>(stream<T>, int); };
double product_sum(double x, double y, double z) { return x * y + z; }
int zero;
int main() { return stream<int>() << from_c(&zero); }

//--- standard.cpp
static_assert(__cplusplus == STANDARD && __HCC_AMP__, "");

//--- broken.cpp
int function() restrict(amp) { return undeclared; }

//--- math.cpp
#include <hc.hpp>

int main() {
  hc::array_view<double> out(2);
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] { out[i] = hc::precise_math::tgamma(i[0] + 3.0); });
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] { out[i] = hc::precise_math::erf(out[i]); });
  return out[1] < 0.99;
}

// The commands, flags and variables of the original compiler.
//
// RUN: bin=$(dirname $hcc)
// RUN: { $hcc --version; $bin/clang++ --version; } | FileCheck --check-prefix=VERSION "$source"
// VERSION-COUNT-2: {{^}}HCC clang version 19.{{[0-9.]+}} (based on HCC 3.1.20023-{{[^ ]+}} ){{$}}
//
// RUN: { for options in --cxxflags '--install --ldflags' '--shared --cxxflags'; do
// RUN:     $bin/hcc-config $options; echo '|'; done
// RUN:   $bin/clamp-config --build --cxxflags; echo '|'
// RUN:   HCC_HOME=/elsewhere $bin/hcc-config --prefix; echo '|'
// RUN:   not $bin/hcc-config --cxxflags --libs 2>&1
// RUN: } | FileCheck --check-prefix=CONFIG --strict-whitespace "$source"
// CONFIG: {{^}} -hc -std=c++amp{{.*}}|
// CONFIG-NEXT: {{^}} -hc -std=c++amp{{.*}} -lhc_am -lmcwamp|
// CONFIG-NEXT: {{^}} -shared -fPIC -hc -std=c++amp{{.*}}|
// CONFIG-NEXT: {{^}} -std=c++amp{{.*}}|
// CONFIG-NEXT: {{^}}/elsewhere|
// CONFIG-NEXT: {{^}}hcc-config: error: unknown option '--libs'
//
// RUN: $bin/clang -Werror -std=c99 plain.c -o from-c; ./from-c
// RUN: ldd from-c | not grep libstdc++
// RUN: KMTHINLTO=1 KMDUMPISA=0 $bin/clang++ -Werror -famp -fgpu-rdc -fno-gpu-rdc -hc-function-calls \
// RUN:   --hcc-path=/opt/rocm/hcc -Xclang -fauto-auto -Xclang -fauto-compile-for-accelerator \
// RUN:   plain.cpp -lhc_am -Wl,--whole-archive -lmcwamp -Wl,--no-whole-archive -lmcwamp_atomic 2> log
// RUN: ./a.out; test ! -s log
// RUN: $hcc -stdlib=libc++ plain.cpp -lc++ -lc++abi; ./a.out
//
// RUN: HCC_EXTRA_LIBRARIES=a.bc KMDUMPLLVM=1 $hcc -c --hcc-extra-libs=b.bc plain.cpp 2>&1 |
// RUN:   FileCheck --check-prefix=IGNORED "$source"
// IGNORED: hcc: warning: '--hcc-extra-libs' is ignored: {{.*}}compile the functions with hcc
// IGNORED: hcc: warning: HCC_EXTRA_LIBRARIES is ignored
// IGNORED: hcc: warning: KMDUMPLLVM is ignored: use -S
//
// RUN: $hcc -fsyntax-only short_vector.cpp
//
// RUN: for order in LE BE; do
// RUN:   { printf '\xef\xbb\xbf'; cat wide.cpp; } | iconv -f UTF-8 -t UTF-16$order > "saved $order.cpp"
// RUN:   $hcc -MMD "saved $order.cpp" -o wide; ./wide
// RUN:   grep -F "saved\\ $order.cpp" wide.d
// RUN: done
// RUN: printf '\xff\xfei\0\0\xd8i\0' > broken.cpp
// RUN: not $hcc broken.cpp 2>&1 | grep "'broken.cpp' starts as UTF-16 but is not valid"

//--- plain.c
int main(void) { int class = 0; return class; }

//--- plain.cpp
#include <new>
int main() { delete new (std::nothrow) int; }

//--- wide.cpp
int main() { return L"é€"[1] != 0x20ac; }

//--- short_vector.cpp
#include <hc_short_vector.hpp>
using namespace hc;
using namespace hc::short_vector;
static_assert(std::is_same<short_vector<float, 4>::type, float4>::value, "");

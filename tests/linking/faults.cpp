// The link refuses what the compiler would have refused within one file, and names the kernel.
// RUN: $hcc -cpu -c main.cpp
// RUN: refused() { not $hcc main.o callee.cpp "${@:2}" 2>&1 | grep -F "$1"; }
// RUN: refused "the kernel at main.cpp:20 calls 'callee(int)', which no object file" -DNOTHING
// RUN: refused "the code at callee.cpp:29 calls 'puts', which" -DHOST_ONLY
// RUN: refused "calls 'callee(int)' recursively" -DRECURSIVE
// RUN: refused "uses tile memory, but its launch is not tiled" -DTILED
// RUN: refused "whose definition has another type than its declaration" -DMISTYPED
// RUN: refused "is defined for kernels in 'callee.cpp' and in another file" -DSOUND callee.cpp

//--- main.cpp
#include <hc.hpp>

int callee(int) [[hc]];
int back(int x) [[hc]] { return callee(x); }

int main() {
  const hc::array_view<int> out(1);
  hc::parallel_for_each(out.get_extent(),
                        [=](hc::index<1> i) [[hc]] { out[i] = callee(i[0]); });
}

//--- callee.cpp
extern "C" int puts(const char*);
int back(int) [[hc]];
#if defined(SOUND)
int callee(int x) [[hc]] { return x; }
#elif defined(HOST_ONLY)
int callee(int) [[hc]] { return puts(""); }
#elif defined(RECURSIVE)
int callee(int x) [[hc]] { return back(x); }
#elif defined(TILED)
int callee(int x) [[hc]] { tile_static int shared; return shared = x; }
#elif defined(MISTYPED)
float callee(int x) [[hc]] { return x; }
#endif

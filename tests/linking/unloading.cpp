// Libraries are opened and closed again and again, with launches in flight. They hold different
// kernels and variables of the same names, and a plain C++ compiler builds the program.
// RUN: for value in 1 2; do $hcc -cpu -fPIC -shared -DVALUE=$value library.cpp -o lib$value.so; done
// RUN: clang++ main.cpp -o program
// RUN: on_each_accelerator ./program

//--- library.cpp
#include <hc.hpp>
#include <hc_am.hpp>

namespace {
[[hc]] int launches = 10 * VALUE;
}

struct slow_kernel {
  int* result;
  void operator()(hc::index<1>) const [[hc]] {
    const auto start = hc::__cycle_u64();
    while (hc::__cycle_u64() - start < 2000000) {
    }
    *result = 100 * VALUE + ++launches;
  }
};

extern "C" int* start() {
  hc::accelerator device;
  int* const result = hc::am_alloc(sizeof(int), device, amHostPinned);
  *result = 0;
  for (int launch = 0; launch < 3; ++launch)
    hc::parallel_for_each(hc::extent<1>(1), slow_kernel{result});
  return result;
}

//--- main.cpp
#include "../compiler/expect.h"
#include <dlfcn.h>

static int* start(void* library) { return reinterpret_cast<int* (*)()>(dlsym(library, "start"))(); }

int main() {
  for (int round = 0; round < 20; ++round) {
    void* const one = dlopen("./lib1.so", RTLD_NOW);
    void* const two = dlopen("./lib2.so", RTLD_NOW);
    const int* const first = start(one);
    const int* const second = start(two);
    // Closing waits for the library's kernels, and forgets its variables.
    EXPECT(dlclose(one), 0);
    EXPECT(*first, 113);
    EXPECT(dlclose(two), 0);
    EXPECT(*second, 223);
    EXPECT(dlopen("./lib1.so", RTLD_NOW | RTLD_NOLOAD) == nullptr, true);
  }
  return failures;
}

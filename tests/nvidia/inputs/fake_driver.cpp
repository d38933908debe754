// What the CUDA back end asks of a driver, and what it says when the driver fails. No kernel runs.
// RUN: root=$(dirname "$(realpath $source)")/../../..
// RUN: names=$(sed -n 's/.*bind(api.*"\(cu[A-Za-z0-9_]*\)".*/\1/p' "$root/runtime/backends/cuda/driver.cpp")
// RUN: for name in $names; do echo "__attribute__((weak)) int $name() { return 0; }"; done >rest.c
// RUN: mkdir fake broken; clang -shared -fPIC driver.c rest.c -o fake/libcuda.so.1
// RUN: $hcc -hc -march=x86-64 program.cpp -o program
// RUN: LD_LIBRARY_PATH=fake ./program | FileCheck "$source"
// RUN: LD_LIBRARY_PATH=fake LOAD_RESULT=222 ./program | FileCheck "$source" --check-prefix=OLD
// RUN: touch broken/libcuda.so.1
// RUN: LD_LIBRARY_PATH=broken ./program | FileCheck "$source" --check-prefix=MISSING

// OLD: cannot load the kernel at program.cpp:{{[0-9]+}} (NVIDIA's driver is too old for its PTX; install a newer one)
// MISSING: NVIDIA's driver cannot be loaded

//--- program.cpp
#include <hc.hpp>
#include <cstdio>

void fill(const hc::accelerator_view& view, int size) {
  hc::array<int> data(size, view);
  hc::parallel_for_each(view, data.get_extent(), [&](hc::index<1> i) [[hc]] { data[i] = 1; });
}

int main() try {
  const hc::accelerator_view view = hc::accelerator(L"cuda:0").get_default_view();
  // A small launch keeps a hardware thread for each thread, and loads only that code.
  // CHECK: allocate 4096
  // CHECK-NEXT: load
  // CHECK-NEXT: launch 4 blocks of 256
  fill(view, 1000);
  // The pool serves a similar size.
  // CHECK-NEXT: launch 4 blocks of 256
  fill(view, 990);
  // CHECK-NEXT: allocate 1048576
  // CHECK-NEXT: load
  // CHECK-NEXT: launch 256 blocks of 256
  fill(view, 1 << 18);
  // The queue and then the pool give back all that they keep before an allocation fails.
  // CHECK-NEXT: refuse
  // CHECK-NEXT: refuse
  // CHECK-NEXT: free
  // CHECK-NEXT: free
  // CHECK-NEXT: refuse
  // CHECK-NEXT: cannot allocate {{.*}}cuda:0
  fill(view, 1 << 29);
} catch (const hc::runtime_exception& failure) {
  std::puts(failure.what());
}

//--- driver.c
#include <stdio.h>
#include <stdlib.h>

enum { memory_bytes = 1 << 30, out_of_memory = 2 };

int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceTotalMem_v2(size_t* bytes) { return *bytes = memory_bytes, 0; }
// Such as the multiprocessors, and both parts of the version.
int cuDeviceGetAttribute(int* value) { return *value = 8, 0; }
int cuGetErrorName() { return 1; }

int cuMemAlloc_v2(void** memory, size_t bytes) {
  if (bytes > memory_bytes)
    return puts("refuse"), out_of_memory;
  printf("allocate %zu\n", bytes);
  return *memory = malloc(bytes), 0;
}
int cuMemFree_v2(void* memory) { return puts("free"), free(memory), 0; }

int cuModuleLoadDataEx(void** module) {
  if (getenv("LOAD_RESULT"))
    return atoi(getenv("LOAD_RESULT"));
  return puts("load"), *module = module, 0;
}
int cuModuleGetFunction(void** function) { return *function = function, 0; }
int cuLaunchKernel(void* function, unsigned blocks, unsigned y, unsigned z, unsigned threads) {
  return printf("launch %u blocks of %u\n", blocks * y * z, threads), 0;
}

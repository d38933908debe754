// How a launch depends on its GPU and on where its memory is, on a driver that runs no kernel.
// RUN: root=$(dirname "$(realpath $source)")/../../..
// RUN: names=$(sed -n 's/.*bind(api.*"\(cu[A-Za-z0-9_]*\)".*/\1/p' "$root/runtime/backends/cuda/driver.cpp")
// RUN: for name in $names; do echo "__attribute__((weak)) int $name() { return 0; }"; done >rest.c
// RUN: mkdir fake; clang -shared -fPIC driver.c rest.c -o fake/libcuda.so.1
// RUN: $hcc -hc -march=x86-64 -fno-coarsen program.cpp -o program
// RUN: LD_LIBRARY_PATH=fake ./program | FileCheck "$source" --check-prefixes=CHECK,NEW
// RUN: LD_LIBRARY_PATH=fake PASCAL_UNDER_WSL=1 ./program | FileCheck "$source" --check-prefixes=CHECK,OLD

//--- program.cpp
#include <hc.hpp>
#include <hc_am.hpp>
#include <cstdio>

using ints = hc::array_view<int>;

void keep_odd(const ints& in, const ints& out, const ints& kept) {
  hc::parallel_for_each(hc::extent<1>(8), [=](hc::index<1> i) [[hc]] {
#pragma nounroll
    for (int at = i[0]; at < in.get_extent()[0]; at += 8)
      if (const int value = in[at]; value % 2 != 0)
        out[hc::atomic_fetch_inc(&kept[0])] = value;
  });
}

// The driver takes the first argument of each kernel that has dynamic memory for an address.
void touch(int* data, int tile_bytes = 4) {
  hc::parallel_for_each(hc::extent<1>(1).tile_with_dynamic(1, tile_bytes),
                        [=](hc::tiled_index<1>) [[hc]] { data[-1] = 1; });
}

int main() try {
  const hc::accelerator gpu;
  const hc::accelerator_view view = gpu.get_default_view();
  hc::array<int, 2> rows(3, 64);
  // CHECK: load with 0 membar.gl, 0 membar.sys, 0 atom.sys
  // CHECK-NEXT: launch
  keep_odd(rows[0], rows[1], rows[2]);
  // CHECK-NEXT: load with 2 membar.gl, 0 membar.sys, 0 atom.sys
  // CHECK-NEXT: launch
  keep_odd(rows[0], rows.view_as(hc::extent<1>(128)).section(63, 64), rows[2]);
  // CHECK-NEXT: launch
  keep_odd(rows[2], rows[0], rows[1]);

  static int own[2][4];
  hc::am_memory_host_lock(gpu, own, sizeof own, &gpu, 1);
  // CHECK-NEXT: load with 0 membar.gl, 2 membar.sys, 1 atom.sys
  // CHECK-NEXT: launch
  hc::array<int> adopted(4, view, static_cast<void*>(own));
  keep_odd(rows[0], rows[1], adopted);

  hc::AmPointerInfo info;
  hc::am_memtracker_getinfo(&info, own);
  // NEW-NEXT: the same address
  // OLD-NEXT: an alias
  std::puts(info._devicePointer == own ? "the same address" : "an alias");
  // CHECK-NEXT: load
  // CHECK-NEXT: launch at byte 16 of the locked memory
  // CHECK-NEXT: launch at byte 32 of the locked memory
  // CHECK-NEXT: launch at byte 4 of the locked memory
  touch(own[1]);
  touch(own[1] + 4);
  touch(static_cast<int*>(info._devicePointer) + 1);

  // NEW-NEXT: 65536 bytes
  // OLD-NEXT: 49152 bytes
  // CHECK-NEXT: launch
  std::printf("%zu bytes\n", gpu.get_max_tile_static_size());
  touch(own[1], gpu.get_max_tile_static_size());
  // NEW-NEXT: launch
  // OLD-NEXT: program.cpp:{{[0-9]+}} on accelerator "cuda:0": it needs 49153 bytes of tile memory, and this GPU has 49152.
  touch(own[1], 49153);
} catch (const hc::runtime_exception& failure) {
  std::puts(failure.what());
}

//--- driver.c
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { invalid_value = 1, illegal_address = 700, in_host = 1, in_device = 2 };

static char device_memory[1 << 20], aliases[4096];
static size_t allocated, locked_bytes;
static char* locked;

static int is_old(void) { return getenv("PASCAL_UNDER_WSL") != NULL; }
static char* locked_for_kernels(void) { return is_old() ? aliases : locked; }
static int is_in(const char* address, const char* start, size_t bytes) {
  return (size_t)address - (size_t)start < bytes;
}

int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceTotalMem_v2(size_t* bytes) { return *bytes = sizeof device_memory, 0; }
int cuGetErrorName() { return 1; }
int cuDeviceGetAttribute(int* value, int attribute) {
  enum { shared_bytes = 8, uses_host_addresses = 91, shared_bytes_on_request = 97 };
  *value = attribute == uses_host_addresses       ? !is_old()
           : attribute == shared_bytes            ? 48 << 10
           : attribute == shared_bytes_on_request ? (is_old() ? 0 : 227 << 10)
                                                  : 6;
  return 0;
}

int cuMemAlloc_v2(char** memory, size_t bytes) {
  return *memory = device_memory + allocated, allocated += bytes, 0;
}
int cuMemHostAlloc(void** memory, size_t bytes) { return *memory = malloc(bytes), 0; }
int cuMemHostRegister_v2(char* memory, size_t bytes) {
  return locked = memory, locked_bytes = bytes, 0;
}
int cuMemHostGetDevicePointer_v2(char** alias, char* address) {
  if (!is_in(address, locked, locked_bytes))
    return invalid_value;
  return *alias = locked_for_kernels() + (address - locked), 0;
}
// The type, whether it is managed, and its GPU.
int cuPointerGetAttributes(unsigned count, int* attributes, int** answers, char* address) {
  const int is_locked =
      is_in(address, locked, locked_bytes) || is_in(address, locked_for_kernels(), locked_bytes);
  *answers[0] = is_locked ? in_host : is_in(address, device_memory, allocated) ? in_device : 0;
  return *answers[1] = *answers[2] = 0;
}

static int count_of(const char* text, const char* word) {
  int count = 0;
  for (; (text = strstr(text, word)) != NULL; ++text)
    ++count;
  return count;
}

int cuModuleLoadDataEx(void** module, const char* ptx) {
  printf("load with %d membar.gl, %d membar.sys, %d atom.sys\n", count_of(ptx, "membar.gl"),
         count_of(ptx, "membar.sys"), count_of(ptx, "atom.sys"));
  return *module = module, 0;
}
int cuModuleGetFunction(void** function) { return *function = function, 0; }
int cuLaunchKernel(void* function, unsigned x, unsigned y, unsigned z, unsigned width,
                   unsigned height, unsigned depth, unsigned tile_bytes, void* stream,
                   char*** parameters) {
  if (tile_bytes == 0)
    return puts("launch"), 0;
  if (is_old() && tile_bytes > 48 << 10)
    return invalid_value;
  if (!is_in(**parameters, locked_for_kernels(), locked_bytes + 1))
    return illegal_address;
  return printf("launch at byte %td of the locked memory\n", **parameters - locked_for_kernels()), 0;
}

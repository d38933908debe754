// Objects built with and without --check-kernels link together, whichever calls the other. A
// debugger stops on the fault, in the kernel's own frame, and sees its variables.
// RUN: $hcc --check-kernels -O0 -c checked.cpp
// RUN: $hcc -cpu -march=x86-64-v2 -g -c unchecked.cpp
// RUN: $hcc checked.o unchecked.o -o program
// RUN: ./program 2>&1 | FileCheck --check-prefix=REPORT --implicit-check-not=hcamp: $source
// RUN: gdb -nx -batch -ex 'break hcamp_kernel_fault' -ex run -ex up -ex 'print place' \
// RUN:   -ex 'print values.storage_.extent' -ex up -ex 'print doubled' -ex 'print shared' \
// RUN:   -ex 'print shift' -ex 'print t.local.values_' -ex backtrace ./program |
// RUN:   FileCheck --check-prefix=GDB $source

// REPORT: hcamp: checked.cpp:[[#]]: out-of-bounds read of 'values' (from 'data'): index 8 is outside the extent 8
// REPORT-NEXT: in thread 3 of tile 1
// REPORT-NEXT: at checked.cpp:[[#]] in fetch()
// REPORT-NEXT: called from checked.cpp:[[#]] in the kernel
// REPORT: hcamp: unchecked.cpp:[[#]]: integer division by zero
// REPORT: called from checked.cpp:[[#]] in the kernel
// REPORT: the unchecked kernel gives 7 on ref

// GDB: fetch
// GDB: return values[place];
// GDB: $1 = 8
// GDB: $2 = {at = {8}}
// GDB: $3 = 14
// GDB: $4 = {8, 10, 12, 14}
// GDB: $5 = 1
// GDB: $6 = {at = {3}}
// GDB: in main ()

//--- checked.cpp
#include <hc.hpp>

#include <cstdio>
#include <vector>

int share(int total, int parts) [[hc]];
int run_unchecked();

int fetch(const hc::array_view<int>& values, int place) [[hc]] {
  return values[place];
}

int triple(int value) [[hc]] {
  const int parts[] = {value, value, value};
  int sum = 0;
  for (const int part : parts)
    sum += part;
  return sum;
}

int main() {
  std::vector<int> host(8);
  const hc::array_view<int> data(8, host);
  const hc::array_view<int> out(8);
  int shift = 1;
  try {
    hc::parallel_for_each(out.get_extent().tile(4), [=](const hc::tiled_index<1>& t) [[hc]] {
      tile_static int shared[4];
      const int doubled = 2 * t.global[0];
      shared[t.local[0]] = doubled;
      t.barrier.wait();
      out[t.global] = shared[0] + fetch(data, t.global[0] + shift);
    });
  } catch (const hc::runtime_exception&) {
  }
  try {
    hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] { out[i] = share(9, i[0]); });
  } catch (const hc::runtime_exception&) {
  }
  std::fprintf(stderr, "the unchecked kernel gives %d on %ls\n", run_unchecked(),
               hc::accelerator().get_device_path().c_str());
}

//--- unchecked.cpp
#include <hc.hpp>

int triple(int value) [[hc]];

int share(int total, int parts) [[hc]] { return total / parts; }

int run_unchecked() {
  const hc::array_view<int> out(64);
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] { out[i] = triple(i[0]) + 1; });
  return out[2];
}

// Kernels of both dialects call functions of other files and of an archive, in one program.
// RUN: $hcc -Wall -Werror -fPIC -c hc.cpp first.cpp unwanted.cpp main.cpp
// RUN: $hcc -Wall -Werror -fPIC -std=c++amp -O2 -g -c amp.cpp second.cpp
// RUN: ar rc "lib functions.a" second.o unwanted.o first.o
// RUN: $hcc -Wl,--gc-sections -s main.o hc.o amp.o "lib functions.a" -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc -shared amp.o hc.o "lib functions.a" -o libkernels.so
// RUN: clang++ main.o -L. -lkernels -Wl,-rpath,"$tmp" -o client
// RUN: ./client
// RUN: not clang++ main.o hc.o amp.o "lib functions.a" 2>&1 | grep link_with_hcc

//--- functions.h
struct interval {
  interval(int low, int high) restrict(amp);
  int length() const restrict(cpu, amp);
  int low, high;
};
int twice(int x) restrict(amp);
int twice(int x) restrict(cpu);
template <class T> T squared(T x) restrict(amp);
int first(int x) [[hc]];
int shared_with_tile(int x, int place) [[hc]];
int callback(int x) [[hc]];

//--- first.cpp
#include "functions.h"
#include <hc_defines.h>

static int calls = 100;
static int own() [[hc]] { return 1; }
struct unit : interval { unit() [[hc]] : interval(0, 1) {} };

int first(int x) [[hc]] { return callback(twice(x)) + own() + unit().length() + calls; }

int shared_with_tile(int x, int place) [[hc]] {
  tile_static int values[2];
  values[place] = x;
  hc_barrier(CLK_LOCAL_MEM_FENCE);
  return values[1 - place];
}

//--- second.cpp
#include "functions.h"

interval::interval(int from, int to) restrict(amp) : low(from), high(to) {}
int interval::length() const restrict(cpu, amp) { return high - low; }
int twice(int x) restrict(amp) { return 2 * x; }
int twice(int) restrict(cpu) { return -1; }
template <class T> T squared(T x) restrict(amp) { return x * x; }
template int squared(int) restrict(amp);

//--- unwanted.cpp
// The link fails if it takes this file from the archive.
int undefined();
int unwanted() [[cpu, hc]] { return undefined(); }

//--- hc.cpp
#include "functions.h"
#include <hc.hpp>

static int calls;
static int own() [[hc]] { return 1000; }
int callback(int x) [[hc]] { return x + own() + calls; }

extern "C" int with_hc(int x) {
  calls = 10000;
  const hc::array_view<int> out(2);
  hc::parallel_for_each(out.get_extent(), [=](hc::index<1> i) [[hc]] { out[i] = x * i[0]; });
  hc::parallel_for_each(out.get_extent().tile(2), [=](hc::tiled_index<1> t) [[hc]] {
    out[t] = shared_with_tile(first(out[t]), t.local[0]);
  });
  return out[0];
}

//--- amp.cpp
#include "functions.h"
#include <amp.h>

extern "C" int with_amp(int x) {
  const concurrency::array_view<int> out(1);
  parallel_for_each(out.extent, [=](concurrency::index<1> i) restrict(amp) {
    out[i] = squared(interval(1, twice(x)).length());
  });
  return out[0] + twice(x);
}

//--- main.cpp
#include "../compiler/expect.h"

extern "C" int with_hc(int), with_amp(int);

int main() {
  EXPECT(with_hc(20), 11142);
  EXPECT(with_amp(3), 24);
  return failures;
}

// tile_static variables are shared by a tile, have no constructor run, and belong in tiled kernels.
// RUN: $hcc $verify -std=c++amp declarations.cpp
// RUN: $hcc $verify -std=c++amp launches.cpp
// RUN: $hcc -std=c++amp -Wall -Wextra -Werror program.cpp -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc -std=c++amp -O0 -g program.cpp -o program
// RUN: llvm-nm program | FileCheck --implicit-check-not=x86-64 "$source"
// CHECK: hcamp_kernel_0.debug
// RUN: on_each_accelerator ./program

//--- declarations.cpp
tile_static int global; // expected-error {{applies only to a local variable}}
struct record { tile_static int member; }; // expected-error {{applies only to a local variable}}
void host() { tile_static int local; } // expected-error {{belongs in a restrict(amp) function}}
template <class T> void kernel(tile_static int parameter) restrict(amp) { // expected-error {{applies only to a local variable}}
  tile_static T set = 1; // expected-error {{cannot have an initialiser}}
  tile_static int& reference = parameter; // expected-error {{cannot be a reference}}
  tile_static T shared;
  [=] { return shared; }(); // expected-error {{lambda copies the tile_static variable 'shared'}}
}
template void kernel<int>(int) restrict(amp);

//--- launches.cpp
#include <amp.h>
using namespace concurrency;

void launch(array_view<int> out) {
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) { // expected-note {{in the kernel}}
    tile_static int shared; // expected-error {{the launch is not tiled}}
    out[i] = shared;
  });
  // expected-error@+1 {{kernel has 4000000 bytes of tile_static variables}}
  parallel_for_each(out.extent.tile<4>(), [=](tiled_index<4> i) restrict(amp) {
    tile_static int shared[1000000];
    out[i] = shared[0];
  });
}

//--- program.cpp
#include <amp.h>
#include "expect.h"
using namespace concurrency;

struct point {
  int x;
  point() restrict(cpu, amp) : x(-1) {}
  ~point() restrict(cpu, amp) { x = -1; }
};

template <class T> T mirrored(T value, tiled_index<8> at) restrict(amp) {
  tile_static T values[8];
  values[at.local[0]] = value;
  at.barrier.wait();
  return values[7 - at.local[0]];
}

int main() {
  array_view<int> out(16);
  parallel_for_each(out.extent.tile<8>(), [=](tiled_index<8> at) restrict(amp) {
    tile_static point first, second[2];
    tile_static int third;
    if (at.local[0] == 0)
      first.x = second[1].x = third = 100 * at.tile[0];
    point own;
    own.x = at.global[0];
    const int opposite = mirrored(own, at).x;
    out[at] = opposite + first.x + second[1].x + third;
  });
  for (int at = 0; at < 16; ++at)
    EXPECT(out[at], (at ^ 7) + 300 * (at / 8));
  return failures;
}

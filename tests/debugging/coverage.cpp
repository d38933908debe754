// Both kinds of coverage count each thread's way through a kernel and what it calls, also in
// another file. 128 threads run, and a quarter of them take the branch.
// RUN: export CPPAMP_DEFAULT_ACCELERATOR=simd
// RUN: for flags in '-std=c++amp -O0' '-hc -cpu -O2'; do
// RUN:   rm -f ./*.gcda ./*.gcov
// RUN:   $hcc $flags -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc --coverage \
// RUN:     -c main.cpp other.cpp
// RUN:   $hcc -fprofile-instr-generate --coverage main.o other.o -o program
// RUN:   ./program
// RUN:   llvm-profdata merge default.profraw -o merged
// RUN:   llvm-cov show program -instr-profile=merged -show-instantiations=false main.cpp other.cpp 2>&1 |
// RUN:     sed -E 's/^ *[0-9]+\| *([0-9]*)\|/count \1:/' |
// RUN:     FileCheck $source --check-prefixes=CHECK,REGIONS --implicit-check-not=warning
// RUN:   llvm-cov gcov main.cpp other.cpp >/dev/null
// RUN:   sed -E 's/^ *#+:/0:/; s/^ *-?([0-9]*): *[0-9]+:/count \1:/' {main,other}.cpp.gcov |
// RUN:     FileCheck $source
// RUN: done

//--- main.cpp
#include "dialects.h"

#include <vector>

int elsewhere(int value) restrict(amp);

int twice(int value) restrict(cpu, amp) { return 2 * value; }
// CHECK: {{^}}count 33:int twice

int side() restrict(cpu) { return 0; }
// CHECK: {{^}}count 1:int side() restrict(cpu)
int side() restrict(amp) { return 1; }
// CHECK: {{^}}count 128:int side() restrict(amp)

static int unused() restrict(amp) { return 1; }
// REGIONS: {{^}}count 0:static int unused

int main() {
  std::vector<int> host(128);
  const array_view<int> data(128, host);
  parallel_for_each(TILED(data, 64), [=](TILED_INDEX(64) t) restrict(amp) {
    tile_static int mirror[64];
    mirror[t.local[0]] = side();
    // CHECK: {{^}}count 128: mirror[t.local[0]] = side();
    // CHECK: {{^}}count : // This line
    // This line has no count.
    t.barrier.wait();
    if (t.local[0] % 4 == 0 && mirror[0] == 1)
      data[t.global] = twice(mirror[63]);
    // CHECK: {{^}}count 32: data[t.global] = twice
    if (t.global[0] > 500)
      data[t.global] = 0;
    // CHECK: {{^}}count 0: data[t.global] = 0;
  });
  parallel_for_each(data.get_extent(), [=](index<1> i) restrict(amp) {
    data[i] = elsewhere(data[i]);
    // CHECK: {{^}}count 128: data[i] = elsewhere
  });
  return data[0] - twice(2) + side();
  // CHECK: {{^}}count 1: return data[0]
}

//--- other.cpp
#include "dialects.h"

int elsewhere(int value) restrict(amp) {
  if (value == 0)
    return 0;
  // CHECK: {{^}}count 96: return 0;
  return value + 2;
  // CHECK: {{^}}count 32: return value + 2;
}

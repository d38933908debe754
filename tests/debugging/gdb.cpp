// gdb steps through kernels that are built with -O0 -g, and hcc-gdb prints hcamp's classes. In hc,
// the callee is another file's.
// RUN: $hcc -std=c++amp -O0 -g -include weigh.cpp main.cpp -o amp
// RUN: $hcc -hc -cpu -O0 -g main.cpp weigh.cpp -o hc
// RUN: export CPPAMP_DEFAULT_ACCELERATOR=simd
// RUN: for program in amp hc; do
// RUN:   $hcc-gdb -batch -nx -x walk.gdb $program 2>&1 |
// RUN:     FileCheck $source --implicit-check-not='optimized out' --implicit-check-not=Python
// RUN: done
// Without the printers, and with all of a launch's threads reaching the breakpoint.
// RUN: CPPAMP_DEFAULT_ACCELERATOR=ref gdb -batch -nx -ex 'break weigh' -ex run -ex 'info args' \
// RUN:   -ex next -ex 'up' -ex 'print weight' amp 2>&1 | FileCheck $source --check-prefix=PLAIN

//--- weigh.cpp
#include "dialects.h"

int weigh(array_view<int> from, const index<1>& at, int factor) restrict(amp) {
  const int found = from[at];
  return found * factor;
}

//--- main.cpp
#include "dialects.h"

#include <cstdio>
#include <numeric>
#include <vector>

int weigh(array_view<int> from, const index<1>& at, int factor) restrict(amp);

int main(int count, char**) {
  std::vector<int> host(128);
  std::iota(host.begin(), host.end(), 0);
  const array_view<int> values(128, host);
  const array_view<int, 2> corner = array_view<int, 2>(16, 8, host).section(1, 2, 2, 3);
  array<float, 2> grid(2, 2, host.begin());
  const int weight = count + 2;
  parallel_for_each(TILED(values, 64), [=, &grid](TILED_INDEX(64) t) restrict(amp) {
    tile_static int mirror[64];
    int own = weigh(values, t.global, weight);
    mirror[t.local[0]] = own;
    t.barrier.wait();
    const float_2 pair(1.5f, 2.5f);
    int& result = values[t.global];
    for (int round = 0; round < 2; ++round)
      result = mirror[63 - t.local[0]] + round;
    if (t.global[0] == 69)
      grid(1, 1) = pair.y;
  });
  std::printf("result %d\n", values[122]);
}

//--- walk.gdb
set print elements 6
set width 0
tbreak main.cpp:40 if $hcamp_thread(69)
run
print t
print values
print values[70]
print weight
step
print at[0]
print from[at]
print $hcamp_thread()
next
info locals
backtrace 2
finish
next
set variable own = 1000
next
next
print t.global
print mirror[5]
print mirror[63]
next
print pair
next
next
next
next
info locals
tbreak main.cpp:48
continue
next
print grid[1][1]
tbreak main.cpp:50
continue
print corner
continue

//--- expected
// CHECK: 40 int own = weigh(
// CHECK-NEXT: $1 = {global = (69), local = (5), tile = (1), tile_origin = (64)
// CHECK-NEXT: $2 = array_view of extent (128) = {190, 187, 184, 181, 178, 175...}
// CHECK-NEXT: $3 = 70
// CHECK-NEXT: $4 = 3
// CHECK-NEXT: weigh (from=array_view of extent (128) = {...}, at=(69), factor=3) at {{.*}}weigh.cpp:18
// CHECK-NEXT: 18 const int found
// CHECK-NEXT: $5 = 69
// CHECK-NEXT: $6 = 69
// CHECK-NEXT: $7 = {global = (69),
// CHECK-NEXT: 19 return found * factor;
// CHECK-NEXT: found = 69
// CHECK-NEXT: #0 weigh
// CHECK-NEXT: #1 {{.*}}main.cpp:40
// CHECK: 41 mirror[t.local[0]] = own;
// The other threads run meanwhile, and the step ends in the same one.
// CHECK-NEXT: 42 t.barrier.wait();
// CHECK-NEXT: 43 const float_2 pair
// CHECK-NEXT: $8 = (69)
// CHECK-NEXT: $9 = 1000
// CHECK-NEXT: $10 = 381
// CHECK-NEXT: 44 int& result
// CHECK-NEXT: $11 = {x = 1.5, y = 2.5}
// CHECK-NEXT: 45 for
// CHECK-NEXT: 46 result =
// CHECK-NEXT: 45 for
// CHECK-NEXT: 46 result =
// CHECK-DAG: round = 1
// CHECK-DAG: grid = array of extent (2, 2) = {{[{][{]}}0, 1}, {2, 3}}
// CHECK-DAG: mirror = {192, 195, 198, 201, 204, 1000...}
// CHECK-DAG: own = 1000
// CHECK-DAG: result = @{{.*}}: 366
// CHECK: 48 grid(1, 1) = pair.y;
// CHECK: $12 = 2.5
// CHECK: $13 = array_view of extent (2, 3){{.*}} = {{[{][{]}}160, 157, 154}, {136, 133, 130}}
// CHECK: result 1001

// PLAIN: Breakpoint 1, weigh
// PLAIN: factor = 3
// PLAIN: 19 return found * factor;
// PLAIN: $1 = 3

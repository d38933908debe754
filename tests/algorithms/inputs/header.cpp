// The header raises no warning in the oldest and the newest standard, and leaves the names of
// Microsoft's own library of algorithms alone.
// RUN: strictly='-fsyntax-only -Wall -Wextra -Werror --no-system-header-prefix=hcamp'
// RUN: $hcc $strictly -std=c++11 -DWITH_KERNELS "$source"
// RUN: $hcc $strictly -std=c++20 "$source"
//
// Mistakes get a message of their own.
// RUN: not $hcc -fsyntax-only -DMISTAKES "$source" 2>messages
// RUN: FileCheck $source <messages
// CHECK-DAG: reduce sums in the type of its initial value
// CHECK-DAG: cannot write to a const array or to a view of const elements
// CHECK-DAG: pass a lambda that calls it
// CHECK-DAG: must have the same rank
#include <hcamp_algorithms.h>

#include <amp.h>

namespace amp_algorithms {
template <class View> int reduce(const View&);
}

#ifdef WITH_KERNELS
int use(const concurrency::array_view<int, 2>& grid, concurrency::array<int>& line) {
  hcamp::sort_by_key(line, grid[0]);
  hcamp::sort(line, [](int a, int b) { return a % 2 < b % 2; });
  hcamp::inclusive_scan(grid, grid);
  hcamp::histogram(grid, line);
  using namespace amp_algorithms;
  return reduce(grid) + hcamp::max_element(line).value + hcamp::philox(1).normal() +
         hcamp::copy_if(line, line, [](int x) { return x > 0; });
}
#endif

#ifdef MISTAKES
float twice(float x) restrict(cpu, amp) { return 2 * x; }

void misuse(const concurrency::array_view<const float>& line,
            const concurrency::array_view<float, 2>& grid) {
  hcamp::reduce(line, 0);
  hcamp::fill(line, 0);
  hcamp::transform(grid, grid, twice);
  hcamp::inclusive_scan(line, grid);
}
#endif

// Lambdas and functors become kernels wherever they are written.
// RUN: $hcc -hc -Wall -Wextra -Werror main.cpp other.cpp -o program
// RUN: on_each_accelerator ./program

//--- shared.h
#include <amp.h>
using namespace concurrency;

template <class Value> int computed(Value value) {
  array_view<int> out(1);
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) { out[i] = value(); });
  return out[0];
}
inline int shared_by_two_files() { return computed([]() restrict(amp) { return 7; }); }
int from_other_file();

//--- other.cpp
#include "shared.h"
namespace { struct private_value { int operator()() const restrict(amp) { return 100; } }; }
int from_other_file() { return shared_by_two_files() + computed(private_value()); }

//--- main.cpp
#include "shared.h"
#include "expect.h"

namespace { struct private_value { int operator()() const restrict(amp) { return 200; } }; }

struct output { array_view<int> out; };
struct inputs { array_view<const int> views[2]; int bits : 5; };
template <int Scale> struct functor : output {
  inputs nested;
  array<int>& store;
  void operator()(index<1> i) const restrict(amp) {
    out[i] = Scale * (nested.views[0][i] + nested.views[1][i] + nested.bits + store[i]);
  }
};

const int constant = 3;
const float real = 2.5f;
constexpr int table[] = {10, 20, 30};
static const int old_table[] = {1, 2, 3};
const int* const table_start = old_table;
extern const int defined_later[2];
template <class T> constexpr T variable[2] = {4, 5};
template <class T> struct limits { static const T values[2]; static constexpr T more[2] = {8, 9}; };
template <class T> const T limits<T>::values[2] = {6, 7};
struct settings { static const int size = 4; static const int sizes[2]; static constexpr int steps[2] = {1, 2}; };
const int settings::sizes[2] = {40, 50};
int from_local_table(int at) restrict(amp) { static const int local[] = {60, 70}; return local[at]; }

const int before_main = computed([]() restrict(amp) { return 1; });
auto at_namespace_scope = []() restrict(amp) { return 2; };
struct with_initialiser { int member = computed([]() restrict(amp) { return 3; }); };

#define CONSTANT(value) computed([]() restrict(amp) { return value; })
#define TWO_KERNELS (CONSTANT(1) * 10 + CONSTANT(2))

template <class... Values> int sum(Values... values) {
  return computed([=]() restrict(amp) { return (values + ...); });
}

void captures_in_another_order() {
  const int first = failures + 1;
  const double second = failures + 2;
#if !__HCC_ACCELERATOR__
  [] {}();
#endif
  array_view<int> out(1);
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) {
#if __HCC_ACCELERATOR__
    const int value = int(second) * 10 + first;
    out[i] = value;
#else
    out[i] = first + int(second);
#endif
  });
  EXPECT(out[0], 10 * second + first);
}

int main() {
  EXPECT(shared_by_two_files() + from_other_file() + computed(private_value()), 314);
  EXPECT(before_main, 1);
  EXPECT(computed(at_namespace_scope), 2);
  EXPECT(with_initialiser().member, 3);
  EXPECT(TWO_KERNELS, 12);
  EXPECT(sum(1, 2, 3), 6);
  const auto size_of = [](auto x) { return computed([]() restrict(amp) { return int(sizeof x); }); };
  EXPECT(size_of(1) * 10 + size_of(1.0), 48);
  captures_in_another_order();

  int one[] = {1}, two[] = {2};
  array<int> store(1, two);
  array_view<int> out(1);
  parallel_for_each(out.extent, functor<10>{{out}, {{{1, one}, {1, two}}, 3}, store});
  EXPECT(out[0], 80);

  int at = 1;
  parallel_for_each(out.extent, [=](auto i) restrict(amp) {
    out[i] = constant + int(2 * real) + table[at] + table_start[at] + defined_later[at] +
             variable<int>[at] + limits<int>::values[at] + limits<int>::more[at] + settings::size +
             settings::sizes[at] + settings::steps[at] + from_local_table(at);
  });
  EXPECT(out[0], 3 + 5 + 20 + 2 + 200 + 5 + 7 + 9 + 4 + 50 + 2 + 70);
  return failures;
}
const int defined_later[2] = {100, 200};

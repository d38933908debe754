// The dialects' names live beside those of the C library and the user's own.
// RUN: $hcc -std=c++amp -Wall -Wextra -Werror -cpu -include cstring program.cpp -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc -fsyntax-only own_index.cpp

//--- program.cpp
#include <amp.h>
#include <amp_math.h>
#include <strings.h>
#include <cmath>
#include "expect.h"
using namespace std;
using namespace concurrency;
using namespace fast_math;

struct entry {
  entry(int x, int y) : index(x, y), other(0) {}
  concurrency::index<2> index;
  int other;
};
struct table {
  int first() const { return index(1, 2); }
  int index(int row, int column) const { return 10 * row + column; }
};
int with_parameter(int index) { return index < 3 ? index : 3; }
float on_both(float x) restrict(cpu, amp) { return sqrt(x) + fabs(x) + pow(x, 2.0f); }

int main() {
  array_view<int> out(1);
  parallel_for_each(out.extent, [=](index<1> i) restrict(amp) {
    out[i] = int(sqrt(16.0f) + sqrtf(4) + floor(1.5f) + on_both(4) + 0.5f) + isnan(1.0f);
  });
  EXPECT(out[index<1>(0)], 29);
  EXPECT(sqrt(16.0f) + sqrtf(4) + sqrt(4.0) + sqrt(4) + on_both(4) + isnan(1.0f), 32);

  const char* const text = "abc";
  EXPECT(index(text, 'b') - text, 1);
  EXPECT(::index(text, 'c') - text, 2);
  EXPECT(*index(text, 'c'), 'c');
  EXPECT(2 * *index(text, 'c'), 2 * 'c');
  EXPECT(text < index(text, 'c') && text + 3 > index(text, 'c'), true);
  EXPECT(entry(1, 2).index[1] + table().first() + with_parameter(1), 15);
  for (int index = 0; index < 1; ++index)
    EXPECT(index, 0);
  EXPECT(index(text, 'a') - text, 0);
  return failures;
}

//--- own_index.cpp
#include <hcc/hc.hpp>
#include <hc.hpp>
#include <string.h>

namespace own {
constexpr int index(int row, int column) { return row + column; }
static_assert(index(1, 2) == 3);
} // namespace own
static_assert(own::index(1, 2) == 3);

int first(const char* text) {
  using hc::index;
  return index<1>(*text)[0];
}
const char* find(const char* text) { return index(text, 'a'); }
namespace user {
using namespace hc;
index<2> origin;
} // namespace user

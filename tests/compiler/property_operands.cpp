// A template can apply operators to properties, whichever other overloads are in scope.
//
// RUN: $hcc -std=c++amp -cpu -march=x86-64 -Wall -Wextra -Werror $source -o program
// RUN: ./program
#include <amp.h>
#include <amp_short_vectors.h>

#include "expect.h"

using namespace concurrency;

struct unrelated {};
void operator==(unrelated, unrelated);
void operator*(unrelated, unrelated);
void operator+(unrelated, unrelated);
void operator-(unrelated);

struct field {
  int extent;
};

template <class View> bool are_alike(const View* a, const std::vector<View>& b) {
  return a->extent == b.at(0).extent;
}
template <class View> int doubled(View view) { return (2 * view.extent)[0] + (view.extent * 2)[0]; }
template <class Vector> int folded(Vector v) restrict(cpu, amp) { return (-v.xy + v.zw).y; }
template <class Plain> int stepped(Plain plain) { return ++plain.extent * 2; }

int main() {
  const array_view<int> view(4);
  EXPECT(are_alike(&view, {view.section(0, 4)}), true);
  EXPECT(are_alike(&view, {view.section(0, 3)}), false);
  EXPECT(doubled(view), 16);
  EXPECT(stepped(field{1}), 4);
  parallel_for_each(view.extent, [=](index<1> i) restrict(amp) {
    view[i] = folded(graphics::int_4(0, i[0], 0, 10));
  });
  EXPECT(view[3], 7);
  return failures;
}

// The parallel STL's headers raise no warning in any standard. In C++ AMP a function's mark decides
// whether it runs in a kernel.
// RUN: strictly='-Wall -Wextra -Werror --no-system-header-prefix=hcamp/stl/'
// RUN: $hcc -fsyntax-only $strictly -std=c++11 "$source"
// RUN: $hcc -fsyntax-only $strictly -std=c++20 -I "$(dirname "$(realpath "$(dirname $hcc)")")/include/hcc" "$source"
// RUN: $hcc -Wall -Wextra -Werror -std=c++amp -cpu -O0 "$source" -o program
// RUN: on_each_accelerator ./program
#include <array_view>
#include <experimental/algorithm>
#include <experimental/exception_list>
#include <experimental/numeric>

using namespace std;
using namespace std::experimental::parallel;

#if __cplusplus >= 201402L
static_assert(experimental::gcd(4, 6) == 2, "the standard library's own header is included too");
#endif

int side() restrict(cpu) { return 0; }
int side() restrict(amp) { return 1; }

bool marks_decide() {
  vector<int> sides(3, 5);
  for_each(par, sides.begin(), sides.end(), [](int& x) restrict(cpu, amp) { x = side(); });
  if (reduce(par, sides.begin(), sides.end(), 0, plus<int>()) != 3)
    return false;
#ifdef __HCC_AMP__
  for_each(par, sides.begin(), sides.end(), [](int& x) { x = printf("%s", ""); });
#endif
  return sides == vector<int>(3, 0);
}

int main() {
  if (!marks_decide())
    return 2;
  vector<int> values = {3, 1, 2};
  sort(par, values.begin(), values.end());
  inclusive_scan(values.begin(), values.end(), values.begin());
  exclusive_scan(par, values.begin(), values.end(), values.begin(), 0);
  for_each_n(values.begin(), 2, [](int& x) { x *= 2; });
  const array_view<int> view = values;
  transform(par, view.bounds().begin(), view.bounds().end(), values.begin(), [=](offset<1> i) { return view[i] + 1; });
  return reduce(par, values.begin(), values.end()) == 9 && reduce(values.begin(), values.end()) == 9 ? 0 : 1;
}

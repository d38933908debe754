// What C++ AMP allows is accepted, and each side calls the function that the specification names.
// RUN: $hcc -std=c++amp -std=c++20 -Wall -Wextra -Werror -cpu -march=x86-64 "$source" -o program
// RUN: on_each_accelerator ./program
#include <amp.h>
#include <amp_math.h>
#include <cmath>
#include <limits>
#include <xmmintrin.h>
#include "expect.h"
using namespace concurrency;

enum { host = 1, kernel = 2 };

// The other side's overload is no candidate, however well it fits.
int fits(int) restrict(cpu) { return host; }
int fits(float) restrict(amp) { return kernel; }
int fits(double) restrict(cpu) { return host; }

struct two_sided {
  int made;
  two_sided() restrict(cpu) : made(host) {}
  two_sided() restrict(amp) : made(kernel) {}
  two_sided(const two_sided&) restrict(cpu) : made(host) {}
  two_sided(const two_sided&) restrict(amp) : made(kernel) {}
  two_sided& operator=(const two_sided&) restrict(cpu) { made = host; return *this; }
  two_sided& operator=(const two_sided&) restrict(amp) { made = kernel; return *this; }
};
struct amp_sided {
  int unused = 0;
  amp_sided() restrict(amp) {}
  amp_sided(const amp_sided&) restrict(amp) {}
};
struct holder { two_sided inner; };
struct outer : holder {};
struct mixed : two_sided { amp_sided other; };

int implicit_members() restrict(cpu, amp) {
  outer made, assigned;
  const outer copied(made);
  assigned = copied;
  return made.inner.made | copied.inner.made | assigned.inner.made;
}

int inherits() restrict(amp) {
  struct local {
    int first, second;
    local() : first{fits(0)}, second([] { return fits(0); }()) {}
    int operator()() const { return first | second | fits(0); }
    static auto trailing() -> int { return fits(0); }
  };
  return local()() | local::trailing() | [](int x) { return [x] { return fits(x); }(); }(0);
}

const int limit = 2;
const float half = 0.5F;
constexpr int table[] = {3, 4};
constexpr int doubled(int x) { return 2 * x; }
constexpr auto tripled = [](int x) { return 3 * x; };
struct aligned { bool first; alignas(4) bool second; };
struct refers { array<int>& store; array_view<int> view; };
template <class T> struct only_sometimes { T get() const restrict(amp) { return T(); } };

int allowed(int one) restrict(amp) {
  static const int own = 1;
  int value = one, *pointer = &value, *&alias = pointer;
  int aligned::*no_member = nullptr;
  const aligned flags = {true, true};
  const bool* truth = &flags.second;
  unsigned long wide = 0x100000000ULL;
  return *alias + own + (one ? limit : 0) + int(4 * (one ? half : half)) + table[one] + doubled(one) +
         tripled(one) + int(wide >> 32) + truth[0] + (no_member == nullptr) + int(sizeof(char)) +
         std::min(one, 5) + (std::numeric_limits<int>::max() == INT_MAX);
}

struct shape { virtual int sides() const { return 0; } };
struct square : shape { constexpr int sides() const { return 4; } };

template <class T> struct launches_when_made {
  explicit launches_when_made(array_view<T> out) {
    parallel_for_each(extent<1>(1), [=](index<1>) restrict(amp) { out[7] = kernel; });
  }
};

char picks() restrict(cpu);
int picks() restrict(amp);
auto trailing() restrict(amp) -> decltype(picks()) { return 1; }
int has_amp_result() restrict(amp) {
  static_assert(sizeof(trailing()) == sizeof(int));
  return trailing();
}

static auto stateless = []() restrict(cpu, amp) { return 1; };
int uses_stateless() restrict(amp) { return stateless(); }

// No kernel reaches it, so it is the host's alone.
int inferred() restrict(auto) { return std::puts(""); }

int main() {
  array_view<int> out(11);
  array<int> store(1);
  const refers references{store, out};
  parallel_for_each(extent<1>(1), [=](index<1> i) restrict(amp) {
    using namespace std;
    using namespace fast_math;
    const mixed made, copied(made);
    out[0] = fits(0) | fits(0.0);
    out[1] = implicit_members();
    out[2] = made.made | copied.made;
    out[3] = inherits();
    out[4] = sizeof(pow(half, 2)) == sizeof(float) && sqrt(4) == 2 ? kernel : host;
    out[5] = allowed(i[0] + 1) - 19;
    references.view[6] = references.store.extent[0] + 1;
  });
  // Only the standard library instantiates this launch.
  std::make_shared<launches_when_made<int>>(out).reset();
  // Each thread of a mutable kernel changes its own copy.
  int step = 1;
  array_view<int> cursor = out;
  parallel_for_each(extent<1>(2), [=](index<1> i) mutable restrict(amp) {
    cursor = cursor.section(8 + i[0], 1);
    cursor[0] = ++step;
  });
  parallel_for_each<1, 1>(extent<2>(1, 1), [=](tiled_index<1, 1> t) restrict(cpu, amp) {
    t.barrier.wait();
    out[10] = fits(0);
  });
  for (int check = 0; check < 11; ++check)
    EXPECT(10 * check + out[check], 10 * check + kernel);

  EXPECT(fits(0.0F) | implicit_members() | [] { return fits(0.0F); }(), host);
  EXPECT(static_cast<const shape&>(square()).sides(), 4);
  EXPECT(sizeof(only_sometimes<char>), 1U);
  EXPECT(_mm_getcsr() != 0, true);
  return failures;
}

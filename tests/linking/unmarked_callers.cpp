// In hc, an unmarked function that a kernel reaches may call what is only [[hc]]. Host code may not.
// RUN: $hcc -Wall -Werror -cpu valid.cpp -o program
// RUN: on_each_accelerator ./program
// RUN: $hcc $verify invalid.cpp
// RUN: $hcc -cpu -c ends_unmarked.cpp -o ends_unmarked.o
// RUN: llvm-nm --demangle ends_unmarked.o | not grep ' T whole'

//--- valid.cpp
#include <hc.hpp>
#include "../compiler/expect.h"
#include <algorithm>

int one() [[hc]];
template <class T> T ten(T x) [[hc]] { return 10 * x; }
struct hundred {
  explicit hundred(int x) [[hc]] : value(100 * x) {}
  int get() const [[hc]];
  friend hundred operator+(hundred a, hundred b) [[hc]] { a.value += b.value; return a; }
  int value;
};
template <class T> struct thousand { T operator()(T x) const [[hc]] { return 1000 * x; } };

int unmarked() { return one() + ten(one()) + (hundred(1) + hundred(0)).get(); }
template <class T> T unmarked_template(T x) { return thousand<T>()(x); }

// Defined after their first use.
int one() [[hc]] { return 1; }
int hundred::get() const [[hc]] { return value; }

struct unmarked_kernel {
  hc::array_view<int> out;
  int own() const [[hc]] { return 10000; }
  void operator()(hc::index<1>) const { out[0] = unmarked() + unmarked_template(one()) + own(); }
};

// The host keeps its own overloads, however well the other side's would fit.
int side(float) [[hc]] { return 1; }
int side(long) { return 2; }
int host_side() { return side(1.0F); }
int max(int, int) [[hc]] { return -1; }
int host_max() { using namespace std; return max(3, 4); }

int main() {
  const hc::array_view<int> out(3);
  hc::parallel_for_each(hc::extent<1>(1), unmarked_kernel{out});
  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) {
    std::generate(&out[1], &out[2], []() [[hc]] { return 7; });
    std::transform(&out[1], &out[2], &out[2], [](auto x) [[hc]] { return ten(x); });
  });
  EXPECT(out[0], 11111);
  EXPECT(out[2], 70);
  EXPECT(host_side(), 2);
  EXPECT(host_max(), 4);
  return failures;
}

//--- ends_unmarked.cpp
#include <hc_math.hpp>
double whole(double x) [[hc]] { return hc::precise_math::floor(x); }
void last() {}

//--- invalid.cpp
int only() [[hc]] { return 1; } // expected-note {{mark it [[cpu]] too}}
inline int inner() { return only(); } // expected-error {{host code calls 'only', which is only [[hc]]}}
int main() { return inner(); } // expected-note {{'inner' is called here}}

// What the original compilers took although Clang's own rules would not.
// RUN: $hcc -hc -cpu -march=x86-64 -Wall -Wextra -Werror marks.cpp -o marks
// RUN: ./marks
// RUN: $hcc -std=c++amp -cpu -march=x86-64 -w amp.cpp -o amp
// RUN: ./amp
// RUN: $hcc -std=c++amp $verify own_new.cpp
// RUN: $hcc -std=c++amp $verify default_argument.cpp
// RUN: $hcc -hc -Werror -c unused_member.cpp -Xclang -verify
// RUN: $hcc -hc -fsyntax-only -Xclang -verify=expected,used -DUSED unused_member.cpp
// RUN: $hcc -std=c++amp $verify array.cpp
// RUN: $hcc -std=c++amp -fsyntax-only -Xclang -verify=asked -Xclang -verify-ignore-unexpected=note asks.cpp

//--- marks.cpp
#include <hc.hpp>
#include "expect.h"

int side() [[hc]] { return 1; }
int side() [[cpu]] { return 0; }
int only_in_kernels(long) [[hc]] { return 1; }
int only_in_kernels(int) { return 0; }

int late(int);
int late(float);
int late(int n) [[hc, cpu]] { return n + side(); }
int late(float) [[hc]] { return 10; }
int late(float) { return 20; }
__attribute__((hc, cpu)) int early(int);
int early(int n) { return n + side(); }
template <class T> T generic(T);
template <class T> T generic(T n) [[hc]] [[cpu]] { return n + side(); }
template <> long generic<long>(long) { return 5; }

struct counter {
  explicit counter(int);
  int next() const;
  int in_kernels() const;
  operator int() const [[hc, cpu]];
  friend int operator+(const counter&, const counter&);
  friend int early(int);
  int value;
};
counter::counter(int n) [[hc, cpu]] : value(n + side()) {}
int counter::next() const [[hc, cpu]] { return value + 1; }
int counter::in_kernels() const [[hc]] { return only_in_kernels(1L); }
counter::operator int() const { return value; }
int operator+(const counter& a, const counter& b) [[hc, cpu]] { return a.value * b.value; }

int all() [[hc, cpu]] { return late(1) + late(1.0f) + early(1) + generic(1) + generic(1L); }

int main() {
  hc::array_view<int> out(2);
  hc::parallel_for_each(hc::extent<1>(1), [=](hc::index<1>) [[hc]] {
    const counter three(2);
    out[0] = all();
    out[1] = three.next() + three.in_kernels() + (three + three) + int(three);
  });
  EXPECT(all(), 28);
  EXPECT(out[0], 21);
  EXPECT(out[1], 17);
  return failures;
}

//--- amp.cpp
#include <amp.h>
#include "expect.h"

struct cell {
  cell(int n) restrict(cpu, amp) : value(n) {}
  int value;
};

typedef int step() restrict(amp);
struct walker {
  step next;
};
int walker::next() restrict(amp) { return 1; }

short kind() restrict(cpu);
int kind() restrict(amp);
auto of_host() -> decltype(kind());
static_assert(sizeof(decltype(of_host())) == 2, "");

template <class T> int shared_value(concurrency::tiled_index<2> t) restrict(amp) {
  tile_static T one, two[2];
  if (t.local[0] == 0)
    new (&one) T(40);
  new (two + t.local[0]) T(t.local[0]);
  t.barrier.wait();
  struct local {
    decltype(kind()) member;
  };
  static_assert(sizeof(local) == 4, "");
  return one.value + two[1 - t.local[0]].value;
}

int main() {
  concurrency::array_view<int> out(2);
  parallel_for_each(out.extent.tile<2>(), [=](concurrency::tiled_index<2> t) restrict(amp) {
    tile_static cell unused;
    out[t] = shared_value<cell>(t) + walker().next();
  });
  EXPECT(out[0], 42);
  EXPECT(out[1], 41);
  return failures;
}

//--- own_new.cpp
// expected-no-diagnostics
#include <new>
void on_host(int* place) { new (place) int(1); }
inline void* operator new(decltype(sizeof 0), void* place) restrict(amp) noexcept { return place; }
inline void operator delete(void*, void*) restrict(amp) noexcept {}
void in_kernels(int* place) restrict(amp) { new (place) int(1); }

//--- default_argument.cpp
int one() restrict(amp); // expected-note {{mark it restrict(cpu, amp)}}
int one() restrict(cpu);
void around() restrict(amp) {
  struct local {
    static void takes(int = one()) restrict(cpu) {}
    static void calls() restrict(cpu) {
      takes(); // expected-error {{host code calls 'one', which is only restrict(amp)}}
    }
  };
}

//--- unused_member.cpp
template <class T> struct reader {
  char code[4];
  // used-error@+2 {{cannot bind to a value of unrelated type}}
  // expected-warning@+1 {{unrelated type 'char[4]'; this is an error if the member is used}}
  char& first() { return code; }
  int size() const;
  int fine() const { return code[0]; }
};
// expected-warning@+1 {{no member named 'length'}}
template <class T> int reader<T>::size() const { return this->length; }

int use(reader<float> text) {
#ifdef USED
  text.first(); // used-note {{in instantiation of}}
#endif
  return text.fine();
}

//--- array.cpp
// expected-no-diagnostics
#include <amp.h>

namespace standard {
using namespace std;
static_assert(is_same<array<int, 1>, std::array<int, 1>>::value, "");
} // namespace standard

using namespace std;
using namespace concurrency;
array<int, 1>* numbers;
static_assert(is_same<vector<array<int>>, vector<concurrency::array<int, 1>>>::value, "");

bool before(int* array, int* end) { return array < end; }
void chosen() {
  using std::array;
  static_assert(sizeof(array<char, 3>) == 3, "");
}

//--- asks.cpp
#include <amp.h>
#include <array>
using namespace std;
using namespace concurrency;
array<int, 1>* numbers; // asked-error {{reference to 'array' is ambiguous}}

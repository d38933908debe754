// --msvc-compat reads templates and operators as Visual C++ did.
//
// RUN: $hcc --msvc-compat -Wall -Werror bases.cpp late.cpp operators.cpp main.cpp -o program
// RUN: ./program
// RUN: $hcc --msvc-compat -std=c++amp -std=c++14 -cpu -march=x86-64 -Wall -Werror kernels.cpp -o kernels
// RUN: on_each_accelerator ./kernels

//--- main.cpp
void check_bases(), check_late_names(), check_operators();
int main() {
  check_bases();
  check_late_names();
  check_operators();
}

//--- bases.cpp
#include <cassert>
#include <iterator>
#include <vector>
using namespace std;

// Standard C++ would take each of these for the member of the same name.
int item = -1, limit = -1;
int twice() { return -1; }

template <class T> struct box { T held; box(T value) : held(value) {} };

template <class T> class store {
  typedef store<T> parent;
protected:
  typedef T value_type;
  enum { limit = 9 };
  T item, spare;
  static int count() { return 4; }
  template <int N> T times() const { return N * item; }
public:
  store(T value) : item(value), spare(0) {}
  virtual ~store() {}
  virtual T twice() const { return 2 * item; }
};

template <class T> struct shop : store<T> {
  value_type shelf[limit];
  shop() : parent(3) {}
  explicit shop(T item) : store(item + 1) {}
  T boxed() { box<T> wrapped(item); return wrapped.held; }
  T calls() const { return twice() + times<10>() + count() + value_type(100); }
  T hidden() {
    T sum = 0;
    { int first = 1, item = 50; sum += first + item; }
    for (int other = 0, spare = 2; other < 1; ++other) sum += spare;
    return sum + item + [=] { return item; }();
  }
  static int fixed() { return limit + count(); }
  T outside(T spare) const;
};
template <class T> T shop<T>::outside(T spare) const { value_type sum = item + spare; return sum; }

template <class T> struct chain : shop<T> {
  T twice() const override { return 1000 * item; }
};

// std::size and std::data are in scope too.
template <class T> struct row : vector<T> {
  size_type last() { push_back(7); return size() + data()[0] + *begin(); }
};

// A specialisation lacks the member, so the name keeps its standard meaning.
template <class T> struct maybe { int item = 1; };
template <> struct maybe<char> {};
template <class T> struct unsure : maybe<T> { int get() { return item; } };

void check_bases() {
  assert(shop<int>().boxed() == 3 && shop<int>(4).boxed() == 5);
  assert(shop<int>().calls() == 140 && chain<int>().calls() == 3134);
  assert(shop<int>().hidden() == 59 && shop<int>::fixed() == 13);
  assert(shop<int>().outside(20) == 23 && sizeof(shop<int>().shelf) == 9 * sizeof(int));
  assert(row<int>().last() == 15 && unsure<char>().get() == -1);
}

//--- late.cpp
#include <array>
#include <cassert>
#include <vector>

namespace outer {
namespace inner {
template <int N> struct early {
  enum { value = later<N>::value + offset + green + details::extra };
  real scale;
  pair_of_ints both;
  circle* round;
  int hidden(int unrelated) { return unrelated; }
};
} // namespace inner
const int step = 2;
template <int N, int Step = step> struct later { enum { value = N * Step }; };
const int base = 10;
const int offset = base * 10;
enum colour { red, green };
namespace details { static const int extra = 1000; }
} // namespace outer
typedef double real;
struct pair_of_ints { int first, second; };
struct circle { outer::inner::early<0> owner; };
const int unrelated = rand();

template <int N, int Pad = 1> struct sizes { static const int total; int get(); };
template <int N, int Pad = 1> const int sizes<N, Pad>::total = N + Pad;
template <int N, int Pad = 1> int sizes<N, Pad>::get() { return total; }

// The parameter is deduced from another type, and keeps its own in the body.
template <int N> struct lanes {};
template <unsigned N> bool wraps(lanes<N>) { return N - 5 > 0 && sizeof(lanes<N>) == 1; }
template <class T, int N> int length(const std::array<T, N>&) { return N - 5 < 0 ? N : 0; }
template <class T> struct width { static const int value = 0; };
template <unsigned int N> struct width<lanes<N>> { static const int value = N; };
template <size_t N> struct exact {};
template <size_t N> size_t same(exact<N>, const int (&)[N]) { return N; }

template <class Iterator> int first_of(Iterator at) { Iterator::value_type first = *at; return first; }

struct traits { typedef int number; template <int N> static int get() { return N; } };
template <class T> struct both : exact<1>, T::base { both() : exact(), T::base() {} };
struct with_base { typedef traits base; };
template <class T> int keywords() {
  std::vector<const T::number> numbers(1, T::number(2));
  return numbers[0] + static_cast<T::number>(3.5) + T::get<4>() + both<with_base>().get<10>();
}

void check_late_names() {
  assert(keywords<traits>() == 19);
  assert(first_of(std::array<int, 1>{{8}}.cbegin()) == 8);
  assert(outer::inner::early<3>::value == 1107 && sizeof(outer::inner::early<3>) == 24);
  assert(sizes<4>().get() == 5);
  assert(wraps(lanes<4>()) && wraps<4>(lanes<4>()) && length(std::array<int, 3>()) == 3);
  const int two[2] = {};
  assert(width<lanes<6>>::value == 6 && same(exact<2>(), two) == 2);
}

//--- operators.cpp
#include <cassert>
#include <ostream>

struct point {
  int x;
  point(int x) : x(x) {}
  point(point& other) : x(other.x) {}
  point& operator=(point& other) { x = other.x; return *this; }
  point operator+(point& other) { return point(x + other.x); }
  friend point operator-(point& a, point& b) { return a.x - b.x; }
  int operator%(point&) { return 1; }
  int operator%(const point&) { return 2; }
};
point operator*(point& a, int factor);
point operator*(point& a, int factor) { return a.x * factor; }

template <class T> struct wrapper { T value; };
template <class T> bool operator==(wrapper<T>& a, wrapper<T>& b) { return a.value == b.value; }

int grow(point& p, int by) { return p.x += by; }
int grow(const point& p) { return p.x; }

void check_operators() {
  assert(grow(point(1), 2) == 3 && grow(point(1)) == 1);
  point a(1), *none = 0;
  assert(none <= 0 && &a > 0);
  a = a + point(2) * 3 * 2;
  assert(a.x == 13 && (point(20) - (a + a)).x == -6);
  assert(a % a == 1 && a % point(0) == 2);
  assert(wrapper<int>{1} == wrapper<int>{1});
}

//--- kernels.cpp
#include <amp.h>
using namespace concurrency;

struct pair {
  int a, b;
  pair operator+(pair& other) restrict(cpu, amp) { return {a + other.a, b + other.b}; }
};

template <unsigned Size> int lane(tiled_index<Size> t) restrict(amp) { return Size - t.local[0]; }
template <class T, unsigned Rank> int rank_of(const array_view<T, Rank>&) { return Rank; }

template <class T> struct holder {
  array_view<T> extent;
  holder() : extent(8) {}
};
template <class T> struct filler : holder<T> {
  T fill() {
    array_view<T> cells(extent);
    parallel_for_each(cells.extent.tile<4>(), [=](tiled_index<4> t) restrict(amp) {
      cells[t] = (pair{lane(t), 0} + pair{10, 0}).a;
    });
    return cells[5] + 100 * rank_of(cells);
  }
};

// Only the host uses this instance.
template <class T> T made() restrict(cpu, amp) { return T(); }

int main() { assert(filler<int>().fill() == 113 && made<holder<int>>().extent.extent[0] == 8); }

// A restriction is understood wherever programs write it. C++ AMP alone would refuse some places.
// RUN: $hcc -hc -std=c++20 -Wall -Wextra -Wno-c++23-extensions -Werror -cpu "$source" -o program
// RUN: on_each_accelerator ./program
#include <amp.h>
#include "expect.h"
using namespace concurrency;

#define BOTH restrict(cpu, amp)
#define RESTRICT(...) restrict(__VA_ARGS__)

int plain() restrict(amp) { return 1; }
int twice_over() restrict(cpu) restrict(amp) { return 1; }
int by_macro() BOTH { return 1; }
int by_function_macro() RESTRICT(amp, cpu) { return 1; }
int after_name() [[hc]] [[cpu]] { return 1; }
int in_one_list() [[cpu, hc]] { return 1; }
[[hc]] int in_front() { return 1; }
[[nodiscard, hc]] int beside_another() { return 1; }
[[hc]] [[nodiscard]] int before_another() { return 1; }
static inline __attribute__((hc)) int gnu_in_front() { return 1; }
int gnu_behind() __attribute__((amp, noinline));
int gnu_behind() __attribute__((amp)) { return 1; }
int before_noexcept() restrict(amp) noexcept { return 1; }
int after_noexcept() noexcept(true) restrict(amp) { return 1; }
auto trailing() restrict(amp) -> int { return 1; }
auto after_trailing() -> int restrict(amp) { return 1; }
auto after_decltype(int x) -> decltype(x + 1) restrict(amp) { return x; }
extern "C" int c_linkage() restrict(amp) { return 1; }
int declared_first() restrict(amp), declared_second() restrict(amp);
int declared_first() restrict(amp) { return 1; }
int declared_second() restrict(amp) { return 1; }
int (parenthesised)() restrict(amp) { return 1; }
int (&row_of(int (&rows)[1][1]) restrict(amp))[1] { return rows[0]; }
template <class T> T generic(T x) restrict(amp) { return x; }
template <> long generic(long) restrict(amp) { return 1; }
template short generic(short) restrict(amp);
template <class T> auto deduced(T x) restrict(amp) -> decltype(x) { return x; }
template <class T> T constrained(T x) restrict(amp) requires(sizeof(T) == 4) { return x; }
typedef int function_type(int) restrict(amp);
using pointer_type = int (*)(int) restrict(amp);
int (*pointer)(int) restrict(cpu) = nullptr;
static_assert(sizeof(std::add_pointer<int(int) restrict(cpu)>::type) == sizeof(void*));

struct number {
  int value;
  number() BOTH = default;
  explicit number(int x) BOTH : value(x) {}
  number(int x, int y) restrict(amp);
  ~number() BOTH {}
  int get() const restrict(amp) { return value; }
  int before_const() restrict(amp) const { return value; }
  int of_temporary() && restrict(amp) { return value; }
  int out_of_line() const restrict(amp);
  auto trailing() const restrict(amp) -> int;
  static int shared() restrict(amp) { return 1; }
  int operator()() const restrict(amp) { return value; }
  int operator[](int) const restrict(amp) { return value; }
  int operator*() const restrict(amp) { return value; }
  number& operator=(int x) restrict(amp) { value = x; return *this; }
  operator int() const restrict(amp) { return value; }
  explicit operator const int*() const restrict(amp) { return &value; }
  friend int operator+(const number& x, const number& y) restrict(amp) { return x.value * y.value; }
  template <class T> T as() const restrict(amp);
  void removed() restrict(amp) = delete;
};
number::number(int x, int y) restrict(amp) : value(x * y) {}
int number::out_of_line() const restrict(amp) { return value; }
auto number::trailing() const restrict(amp) -> int { return value; }
template <class T> T number::as() const restrict(amp) { return value; }

template <class T> struct box {
  T get() const restrict(amp);
  using type = T;
  operator T() const restrict(amp) { return 1; }
};
template <class T> T box<T>::get() const restrict(amp) { return 1; }
template struct box<int>;
template long box<long>::get() const restrict(amp);

struct shape { virtual int sides() const restrict(cpu) = 0; };
struct square : shape { int sides() const restrict(cpu) override { return 4; } };

namespace ordinary_names {
int restrict(int amp) { return amp; }
int call(int cpu) { return restrict(cpu); }
} // namespace ordinary_names

int main() {
  array_view<int> out(3);
  parallel_for_each(extent<1>(1), [=](index<1>) restrict(amp) {
    int rows[1][1] = {{1}};
    out[0] = plain() & twice_over() & by_macro() & by_function_macro() & after_name() &
             in_one_list() & in_front() & beside_another() & before_another() & gnu_in_front() &
             gnu_behind() & before_noexcept() & after_noexcept() & trailing() & after_trailing() &
             after_decltype(1) & c_linkage() & declared_first() & declared_second() &
             parenthesised() & row_of(rows)[0] & generic(1) & generic(0L) & generic<short>(1) &
             deduced(1) & constrained(1);
    number one(1, 1), other;
    other = 1;
    out[1] = one.get() & one.before_const() & number(1).of_temporary() & one.out_of_line() &
             one.trailing() & number::shared() & one() & one[0] & *one & int(other) &
             *static_cast<const int*>(one) & (one + one) & one.as<int>() & box<int>().get() &
             box<long>().get() & int(box<int>());
    int zero = 0;
    out[2] = [zero]() mutable restrict(amp) { return ++zero; }() &
             [zero]() restrict(amp) mutable { return ++zero; }() &
             []() restrict(amp) -> int { return 1; }() &
             []() -> int restrict(amp) { return 1; }() &
             [zero]() mutable noexcept restrict(amp) -> int { return ++zero; }() &
             [] restrict(amp) { return 1; }() &
             [] restrict(amp) -> int { return 1; }() &
             [zero] mutable restrict(amp) { return ++zero; }() &
             [] [[hc]] (int x) { return x; }(1) &
             []() [[hc]] [[cpu]] { return 1; }() &
             __attribute__((hc)) [](int x) { return x; }(1) &
             []() __attribute__((hc)) { return 1; }() &
             []<class T>(T x) restrict(amp) { return x; }(1);
  });
  for (int group = 0; group < 3; ++group)
    EXPECT(out[group], 1);
  EXPECT(square().sides(), 4);
  EXPECT(ordinary_names::call(5), 5);
  return failures;
}

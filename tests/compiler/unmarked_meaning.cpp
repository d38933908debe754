// Unmarked functions hide, override and compete as they do for plain Clang, in both passes. This
// file is built without a kernel and with one, and must do the same.
// RUN: clang++ -std=c++23 "$source" -o plain
// RUN: ./plain
// RUN: $hcc -std=c++amp -std=c++23 -cpu -march=x86-64 -Wall -Wextra -Werror "$source" -o amp
// RUN: ./amp
// RUN: $hcc -hc -std=c++20 -fsyntax-only "$source"
// RUN: $hcc -std=c++amp -std=c++11 -fsyntax-only "$source"
#include <memory>
#include <tuple>
#include <typeinfo>
#include <vector>
#include "expect.h"

#ifdef __HCC__
#include <amp.h>
void launch(concurrency::array_view<int> out) {
  parallel_for_each(out.extent, [=](concurrency::index<1> i) restrict(amp) { out[i] = 1; });
}
#endif

// A deleted or defaulted function does not win over one that fits better.
using owner = std::unique_ptr<int>;
auto entry = std::make_pair(1, owner());
auto nested = std::make_tuple(std::make_pair(owner(), 2));
struct handle {
  handle() {}
  handle(const handle&) = delete;
  handle(handle&&) {}
};
struct holder {
  holder() = default;
  holder(holder&&) = default;
  handle held;
};
holder hand_on(holder given) { return given; }
namespace only_whole {
int take(int) { return 1; }
template <class T> int take(T) = delete;
int take(double) = delete;
template <class T> constexpr int pass(T value) { return take(value); }
} // namespace only_whole

// A member hides the one that a using-declaration brings in.
struct base {
  int plain() const { return 1; }
  constexpr int constant() const { return 1; }
  int removed() const = delete;
};
struct hides : base {
  using base::constant;
  using base::plain;
  using base::removed;
  int inside() const { return plain(); }
  constexpr int plain() const { return 2; }
  int constant() const { return 2; }
  int removed() const { return 2; }
};
template <class Base> struct hides_later : Base {
  using Base::plain;
  constexpr int plain() const { return 2; }
};

// An ambiguity is one to a trait too.
struct either {
  constexpr either(int) {}
  either(long) {}
};
static_assert(!std::is_constructible<either, double>::value, "");
const bool in_initialiser = std::is_constructible<either, float>::value;

// An explicit instantiation is the host's.
int calls = 0;
template <class T> struct checked {
  constexpr T positive(T x) const { return x > 0 ? x : throw ++calls; }
};
template struct checked<int>;
template class std::vector<short>;

#if __cplusplus >= 202002L
struct shape {
  constexpr int early() const;
  virtual constexpr int sides() const { return 0; }
  virtual int corners() const { return 0; }
  constexpr int late() const;
};
constexpr int shape::early() const { return 1; }
constexpr int shape::late() const { return 1; }
struct square : shape {
  constexpr int sides() const override;
  constexpr int corners() const override { return 4; }
};
constexpr int square::sides() const { return 4; }
template <class Base> struct triangle : Base {
  constexpr int sides() const override;
};
template <class Base> constexpr int triangle<Base>::sides() const { return 3; }
template <class Base> struct pentagon : Base {
  constexpr int corners() const { return 5; }
};
int count(const shape& any) { return any.sides() + any.corners(); }
#endif

int main() {
  EXPECT(only_whole::pass(1), 1);
  EXPECT(hides().inside() + hides().plain() + hides().constant(), 6);
  EXPECT([] { return hides().removed() + hides_later<base>().plain(); }(), 4);
  EXPECT(in_initialiser, false);
#if __cplusplus >= 202002L
  EXPECT(count(square()), 8);
  EXPECT(count(triangle<shape>()), 3);
  EXPECT(count(pentagon<shape>()), 5);
#endif
  return failures;
}

/// \file
/// Reads and writes two to four distinct components of a short vector, in any order.
#pragma once

#include <hcamp/core/detail/components.h>
#include <hcamp/core/detail/vector_fields.h>

namespace hcamp {
namespace detail {

/// An empty base of Vector<T, N>, with the swizzles of its first Reach components.
template <template <class, int> class Vector, class T, int N, int Reach = (N < 4 ? N : 4)>
class swizzles {
protected:
  template <int... From> HCAMP_CPU_AMP Vector<T, sizeof...(From)> pick() const {
    return {static_cast<const Vector<T, N>&>(*this).at(component<From>())...};
  }

  template <int... To, int... From>
  HCAMP_CPU_AMP void place(const Vector<T, sizeof...(To)>& values, dimensions<From...>) {
    const bool placed[] = {
        (static_cast<Vector<T, N>&>(*this).at(component<To>()) = values.at(component<From>()),
         true)...};
    static_cast<void>(placed);
  }
};

// A setter takes a copy, because `v.yx = v` must swap. A getter's copy is const, so that a write
// to it is an error.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_SWIZZLE(axes, colors, length, ...)                                                   \
  HCAMP_CPU_AMP const Vector<T, length> get_##axes() const {                                       \
    return this->template pick<__VA_ARGS__>();                                                     \
  }                                                                                                \
  HCAMP_SETTER(set_##axes, Vector<T, length> values) {                                             \
    this->template place<__VA_ARGS__>(values, dimensions_of<length>());                            \
  }                                                                                                \
  __declspec(property(get = get_##axes, put = set_##axes)) Vector<T, length> axes;                 \
  __declspec(property(get = get_##axes, put = set_##axes)) Vector<T, length> colors;
// NOLINTEND(bugprone-macro-parentheses)

template <template <class, int> class Vector, class T, int N>
class swizzles<Vector, T, N, 2> : public swizzles<Vector, T, N, 1> {
public:
  HCAMP_SWIZZLE(xy, rg, 2, 0, 1)
  HCAMP_SWIZZLE(yx, gr, 2, 1, 0)
};

template <template <class, int> class Vector, class T, int N>
class swizzles<Vector, T, N, 3> : public swizzles<Vector, T, N, 2> {
public:
  HCAMP_SWIZZLE(xz, rb, 2, 0, 2)
  HCAMP_SWIZZLE(yz, gb, 2, 1, 2)
  HCAMP_SWIZZLE(zx, br, 2, 2, 0)
  HCAMP_SWIZZLE(zy, bg, 2, 2, 1)
  HCAMP_SWIZZLE(xyz, rgb, 3, 0, 1, 2)
  HCAMP_SWIZZLE(xzy, rbg, 3, 0, 2, 1)
  HCAMP_SWIZZLE(yxz, grb, 3, 1, 0, 2)
  HCAMP_SWIZZLE(yzx, gbr, 3, 1, 2, 0)
  HCAMP_SWIZZLE(zxy, brg, 3, 2, 0, 1)
  HCAMP_SWIZZLE(zyx, bgr, 3, 2, 1, 0)
};

template <template <class, int> class Vector, class T, int N>
class swizzles<Vector, T, N, 4> : public swizzles<Vector, T, N, 3> {
public:
  HCAMP_SWIZZLE(xw, ra, 2, 0, 3)
  HCAMP_SWIZZLE(yw, ga, 2, 1, 3)
  HCAMP_SWIZZLE(zw, ba, 2, 2, 3)
  HCAMP_SWIZZLE(wx, ar, 2, 3, 0)
  HCAMP_SWIZZLE(wy, ag, 2, 3, 1)
  HCAMP_SWIZZLE(wz, ab, 2, 3, 2)
  HCAMP_SWIZZLE(xyw, rga, 3, 0, 1, 3)
  HCAMP_SWIZZLE(xzw, rba, 3, 0, 2, 3)
  HCAMP_SWIZZLE(xwy, rag, 3, 0, 3, 1)
  HCAMP_SWIZZLE(xwz, rab, 3, 0, 3, 2)
  HCAMP_SWIZZLE(yxw, gra, 3, 1, 0, 3)
  HCAMP_SWIZZLE(yzw, gba, 3, 1, 2, 3)
  HCAMP_SWIZZLE(ywx, gar, 3, 1, 3, 0)
  HCAMP_SWIZZLE(ywz, gab, 3, 1, 3, 2)
  HCAMP_SWIZZLE(zxw, bra, 3, 2, 0, 3)
  HCAMP_SWIZZLE(zyw, bga, 3, 2, 1, 3)
  HCAMP_SWIZZLE(zwx, bar, 3, 2, 3, 0)
  HCAMP_SWIZZLE(zwy, bag, 3, 2, 3, 1)
  HCAMP_SWIZZLE(wxy, arg, 3, 3, 0, 1)
  HCAMP_SWIZZLE(wxz, arb, 3, 3, 0, 2)
  HCAMP_SWIZZLE(wyx, agr, 3, 3, 1, 0)
  HCAMP_SWIZZLE(wyz, agb, 3, 3, 1, 2)
  HCAMP_SWIZZLE(wzx, abr, 3, 3, 2, 0)
  HCAMP_SWIZZLE(wzy, abg, 3, 3, 2, 1)
  HCAMP_SWIZZLE(xyzw, rgba, 4, 0, 1, 2, 3)
  HCAMP_SWIZZLE(xywz, rgab, 4, 0, 1, 3, 2)
  HCAMP_SWIZZLE(xzyw, rbga, 4, 0, 2, 1, 3)
  HCAMP_SWIZZLE(xzwy, rbag, 4, 0, 2, 3, 1)
  HCAMP_SWIZZLE(xwyz, ragb, 4, 0, 3, 1, 2)
  HCAMP_SWIZZLE(xwzy, rabg, 4, 0, 3, 2, 1)
  HCAMP_SWIZZLE(yxzw, grba, 4, 1, 0, 2, 3)
  HCAMP_SWIZZLE(yxwz, grab, 4, 1, 0, 3, 2)
  HCAMP_SWIZZLE(yzxw, gbra, 4, 1, 2, 0, 3)
  HCAMP_SWIZZLE(yzwx, gbar, 4, 1, 2, 3, 0)
  HCAMP_SWIZZLE(ywxz, garb, 4, 1, 3, 0, 2)
  HCAMP_SWIZZLE(ywzx, gabr, 4, 1, 3, 2, 0)
  HCAMP_SWIZZLE(zxyw, brga, 4, 2, 0, 1, 3)
  HCAMP_SWIZZLE(zxwy, brag, 4, 2, 0, 3, 1)
  HCAMP_SWIZZLE(zyxw, bgra, 4, 2, 1, 0, 3)
  HCAMP_SWIZZLE(zywx, bgar, 4, 2, 1, 3, 0)
  HCAMP_SWIZZLE(zwxy, barg, 4, 2, 3, 0, 1)
  HCAMP_SWIZZLE(zwyx, bagr, 4, 2, 3, 1, 0)
  HCAMP_SWIZZLE(wxyz, argb, 4, 3, 0, 1, 2)
  HCAMP_SWIZZLE(wxzy, arbg, 4, 3, 0, 2, 1)
  HCAMP_SWIZZLE(wyxz, agrb, 4, 3, 1, 0, 2)
  HCAMP_SWIZZLE(wyzx, agbr, 4, 3, 1, 2, 0)
  HCAMP_SWIZZLE(wzxy, abrg, 4, 3, 2, 0, 1)
  HCAMP_SWIZZLE(wzyx, abgr, 4, 3, 2, 1, 0)
};

#undef HCAMP_SWIZZLE

} // namespace detail
} // namespace hcamp

/// \file
/// What norm and unorm have in common.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <type_traits>

namespace hcamp {
namespace detail {

struct normalized_tag {};

template <class T> using is_normalized = std::is_base_of<normalized_tag, T>;

/// The built-in type that holds any value of the scalar type T.
template <class T>
using built_in = typename std::conditional<is_normalized<T>::value, float, T>::type;

/// A float that stays between Least and 1. Comparisons and mixed arithmetic are those of float.
template <class Self, int Least> class normalized : normalized_tag {
public:
  HCAMP_CPU_AMP constexpr operator float() const { return value_; }

  HCAMP_CPU_AMP friend Self operator+(Self a, Self b) { return Self(a.value_ + b.value_); }
  HCAMP_CPU_AMP friend Self operator-(Self a, Self b) { return Self(a.value_ - b.value_); }
  HCAMP_CPU_AMP friend Self operator*(Self a, Self b) { return Self(a.value_ * b.value_); }
  HCAMP_CPU_AMP friend Self operator/(Self a, Self b) { return Self(a.value_ / b.value_); }

  HCAMP_CPU_AMP Self& operator+=(Self other) { return self() = self() + other; }
  HCAMP_CPU_AMP Self& operator-=(Self other) { return self() = self() - other; }
  HCAMP_CPU_AMP Self& operator*=(Self other) { return self() = self() * other; }
  HCAMP_CPU_AMP Self& operator/=(Self other) { return self() = self() / other; }

  HCAMP_CPU_AMP Self& operator++() { return *this += Self(1); }
  HCAMP_CPU_AMP Self& operator--() { return *this -= Self(1); }
  HCAMP_CPU_AMP Self operator++(int) { return replace(self() + Self(1)); }
  HCAMP_CPU_AMP Self operator--(int) { return replace(self() - Self(1)); }

protected:
  /// NaN becomes 0, as it does in Direct3D.
  HCAMP_CPU_AMP constexpr explicit normalized(float value)
      : value_(value > 1 ? 1 : (value >= Least ? value : (value < Least ? Least : 0))) {}

private:
  HCAMP_CPU_AMP Self& self() { return static_cast<Self&>(*this); }

  HCAMP_CPU_AMP Self replace(Self next) {
    const Self previous = self();
    self() = next;
    return previous;
  }

  float value_;
};

} // namespace detail
} // namespace hcamp

// They name whichever dialect's types are in scope.
#define UNORM_ZERO (unorm(0.0f))
#define UNORM_MIN (unorm(0.0f))
#define UNORM_MAX (unorm(1.0f))
#define NORM_ZERO (norm(0.0f))
#define NORM_MIN (norm(-1.0f))
#define NORM_MAX (norm(1.0f))

/// \file
/// The values that a sort moves along with its keys. A pass moves them from one copy to the other.
#pragma once

#include <hcamp/core/detail/algorithms/site.h>

namespace hcamp {
namespace detail {
namespace algorithms {

template <class T> struct payload {
  payload(const site& on, const view<T>& values) : from(values), to(on.scratch<T>(values.size())) {}

  HCAMP_AMP void move(int source, int target) const { to[target] = from[source]; }
  void turn() { std::swap(from, to); }

  view<T> from;
  view<T> to;
};

struct no_payload {
  HCAMP_AMP void move(int, int) const {}
  void turn() {}
};

} // namespace algorithms
} // namespace detail
} // namespace hcamp

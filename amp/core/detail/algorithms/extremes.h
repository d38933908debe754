/// \file
/// The least and the greatest element, as a reduction of elements with their positions.
#pragma once

#include <hcamp/core/detail/algorithms/operands.h>
#include <hcamp/core/detail/algorithms/reduce.h>

namespace hcamp {

/// An element, and how many come before it in row-major order.
template <class T> struct located {
  T value;
  int position;
};

} // namespace hcamp

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class T> struct numbered {
  HCAMP_AMP located<T> operator[](int i) const { return {elements[i], i}; }

  view<const T> elements;
};

/// Takes the element that comes first in the order, or else in the data.
template <class Order> struct earliest {
  template <class T>
  HCAMP_AMP located<T> operator()(const located<T>& a, const located<T>& b) const {
    const bool takes_b =
        algorithms::call<bool>(order, b.value, a.value) ||
        (b.position < a.position && !algorithms::call<bool>(order, a.value, b.value));
    return takes_b ? b : a;
  }

  Order order;
};

template <class Compare> struct opposite {
  template <class T> HCAMP_AMP bool operator()(const T& a, const T& b) const {
    return algorithms::call<bool>(compare, b, a);
  }

  Compare compare;
};

template <class Compare> opposite<Compare> opposite_of(const Compare& compare) { return {compare}; }
inline descending opposite_of(ascending) { return {}; }
inline ascending opposite_of(descending) { return {}; }

template <class Queue, class Data, class Order>
located<value_in<Data>> first_by(const char* algorithm, const Queue& queue, Data& data,
                                 const Order& order) {
  using T = value_in<Data>;
  const site on = algorithms::site_for(queue, data);
  const view<const T> input = algorithms::flattened(on, algorithms::input_of(data));
  if (input.size() == 0)
    throw_invalid_argument("%s needs at least one element, but its view is empty.", algorithm);
  return algorithms::reduce<located<T>>(on, numbered<T>{input}, input.size(), nullptr,
                                        earliest<Order>{order});
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

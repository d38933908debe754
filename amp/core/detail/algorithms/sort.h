/// \file
/// Chooses between the two sorts. Both are stable.
#pragma once

#include <hcamp/core/detail/algorithms/merge_sort.h>
#include <hcamp/core/detail/algorithms/radix_sort.h>

#include <functional>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class Compare, class Own, template <class> class Standard, class Key>
using is_order = std::integral_constant<bool, std::is_same<Compare, Own>::value ||
                                                  std::is_same<Compare, Standard<Key>>::value ||
                                                  std::is_same<Compare, Standard<void>>::value>;

template <class Key, class Compare> struct ordering {
  static constexpr bool ascends = is_order<Compare, ascending, std::less, Key>::value;
  static constexpr bool descends = is_order<Compare, descending, std::greater, Key>::value;
  static constexpr bool is_by_bits =
      (ascends || descends) && sizeof(Key) <= 8 &&
      (std::is_integral<Key>::value || std::is_same<Key, float>::value ||
       std::is_same<Key, double>::value);
};

template <class Key, class Payload, class Compare, only_if<ordering<Key, Compare>::is_by_bits> = 0>
void sort(const site& on, const view<Key>& keys, const Payload& values, const Compare&) {
  if (keys.size() > 1)
    algorithms::radix_sort(on, keys, values, ordering<Key, Compare>::descends);
}

template <class Key, class Payload, class Compare, only_if<!ordering<Key, Compare>::is_by_bits> = 0>
void sort(const site& on, const view<Key>& keys, const Payload& values, const Compare& compare) {
  algorithms::merge_sort(on, keys, values, compare);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

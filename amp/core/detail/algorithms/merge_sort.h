/// \file
/// Sorts by any comparison. Each pass merges pairs of sorted runs, and a thread writes one piece.
#pragma once

#include <hcamp/core/detail/algorithms/functions.h>
#include <hcamp/core/detail/algorithms/payload.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

/// No index leaves the pair of runs, even if the comparison is not an order.
template <class Key, class Payload, class Compare> struct merge_kernel {
  HCAMP_AMP void operator()(const components<1>& thread) const {
    const int count = from.size();
    const int begin = thread.at[0] * piece;
    const int first = static_cast<int>(begin & ~(2 * run - 1));
    const int middle = first + static_cast<int>(lesser<unsigned>(run, count - first));
    const int last = middle + static_cast<int>(lesser<unsigned>(run, count - middle));

    // Finds how far into the left run the elements before the piece reach.
    int left = begin - lesser(begin - first, last - middle);
    for (int limit = lesser(begin, middle); left < limit;) {
      const int guess = left + (limit - left) / 2;
      const bool is_past = precedes(key(middle + (begin - guess) - 1), key(guess));
      limit = is_past ? guess : limit;
      left = is_past ? left : guess + 1;
    }

    int right = middle + (begin - left);
    Key next_left = key(left);
    Key next_right = key(right);
    for (int place = begin; place < lesser(begin + piece, count); ++place) {
      const bool takes_right =
          (left == middle) | ((right < last) & precedes(next_right, next_left));
      const int taken = takes_right ? right : left;
      to[place] = takes_right ? next_right : next_left;
      values.move(taken, place);
      const Key successor = key(taken + 1);
      next_left = takes_right ? next_left : successor;
      next_right = takes_right ? successor : next_right;
      left += takes_right ? 0 : 1;
      right += takes_right ? 1 : 0;
    }
  }

  HCAMP_AMP Key key(int i) const { return from[lesser(greater(i, 0), from.size() - 1)]; }
  HCAMP_AMP bool precedes(const Key& a, const Key& b) const {
    return algorithms::call<bool>(compare, a, b);
  }

  view<Key> from;
  view<Key> to;
  unsigned run;
  int piece;
  Payload values;
  Compare compare;
};

template <class Key, class Payload, class Compare>
void merge_sort(const site& on, const view<Key>& keys, const Payload& values,
                const Compare& compare) {
  const unsigned count = keys.size();
  const unsigned longest_piece = on.is_cpu() ? 256 : 4;
  merge_kernel<Key, Payload, Compare> kernel = {keys,   on.scratch<Key>(keys.size()), 1, 0, values,
                                                compare};
  // A pass whose one run is complete only copies it back.
  for (bool is_home = true; kernel.run < count || !is_home; is_home = !is_home) {
    kernel.piece = static_cast<int>(2 * lesser(kernel.run, longest_piece / 2));
    on.launch(components<1>{{pieces_of(keys.size(), kernel.piece)}}, kernel);
    std::swap(kernel.from, kernel.to);
    kernel.values.turn();
    kernel.run = 2 * lesser(kernel.run, 1U << 30);
  }
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

/// \file
/// Reduces and scans one value from each of the first `count` threads of a tile.
///
/// All threads of the tile must make the call. The operands keep their order, and how they are
/// grouped depends only on `count`.
#pragma once

#include <hcamp/core/detail/algorithms/functions.h>
#include <hcamp/core/detail/algorithms/view.h>
#include <hcamp/core/detail/primitives.h>

namespace hcamp {
namespace detail {
namespace algorithms {

/// Gives every thread the sum.
template <int MostThreads, class T, class Operation>
HCAMP_AMP T reduce_across(int thread, int count, const T& own, const Operation& operation) {
  // The levels of the tree take turns in the two parts.
  tile_static cell<T> cells[MostThreads + (MostThreads + 1) / 2];
  int level = 0;
  if (thread < count)
    cells[thread].value = own;
  wait_for_tile();
  for (; count > 1; count = (count + 1) / 2, level = MostThreads - level) {
    const cell<T>* const from = cells + level;
    cell<T>* const to = cells + (MostThreads - level);
    if (thread < count / 2)
      to[thread].value =
          algorithms::call<T>(operation, from[2 * thread].value, from[2 * thread + 1].value);
    if (thread == 0 && count % 2 != 0)
      to[count / 2].value = from[count - 1].value;
    wait_for_tile();
  }
  const T sum = cells[level].value;
  wait_for_tile();
  return sum;
}

template <class T> struct partial_sums {
  T before; ///< Of the earlier threads. The first thread gets its own value.
  T through;
  T total;
};

template <int MostThreads, class T, class Operation>
HCAMP_AMP partial_sums<T> scan_across(int thread, int count, T own, const Operation& operation) {
  tile_static cell<T> cells[MostThreads];
  cells[thread].value = own;
  wait_for_tile();
  // Four runs join in each round, which takes half the barriers of two.
  for (int run = 1; run < count; run *= 4) {
    for (int back = 1; back < 4; ++back)
      if (thread >= back * run)
        own = algorithms::call<T>(operation, cells[thread - back * run].value, own);
    wait_for_tile();
    cells[thread].value = own;
    wait_for_tile();
  }
  const partial_sums<T> sums = {cells[thread > 0 ? thread - 1 : 0].value, own,
                                cells[count - 1].value};
  wait_for_tile();
  return sums;
}

template <int Threads> HCAMP_AMP int count_before(int thread, int own) {
  return algorithms::scan_across<Threads>(thread, Threads, own, plus()).through - own;
}

/// As many threads as leave most of the tile memory free when each has a value there.
template <class T> constexpr int threads_for(int most = 256) {
  static_assert(sizeof(T) <= largest_value,
                "reductions, scans and copy_if take at most 4096 bytes a value");
  return most * sizeof(T) <= largest_value || most == 1 ? most : threads_for<T>(most / 2);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp

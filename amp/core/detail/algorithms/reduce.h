/// \file
/// Each tile sums one stretch of the source, and a second launch sums what they found.
#pragma once

#include <hcamp/core/detail/algorithms/across_tile.h>
#include <hcamp/core/detail/algorithms/site.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class Source, class T, class Operation> struct reduce_kernel {
  using tile = shape<member, threads_for<T>(64), 1>;
  static constexpr int threads = tile::threads;

  HCAMP_AMP void operator()(const member& me) const {
    const int first = me.tile * stretch;
    const int length = lesser(stretch, count - first);
    cell<T> own;
    if (me.thread < length)
      own.value = algorithms::converted<T>(source[first + me.thread]);
    const int whole_steps = length / threads;
#pragma unroll 8
    for (int step = 1; step < whole_steps; ++step)
      add(own.value, first + step * threads + me.thread);
    if (whole_steps > 0 && me.thread < length % threads)
      add(own.value, first + whole_steps * threads + me.thread);
    const T sum = algorithms::reduce_across<threads>(me.thread, lesser(length, +threads), own.value,
                                                     operation);
    if (me.thread == 0)
      sums[me.tile] = initial.exists && stretch >= count
                          ? algorithms::call<T>(operation, initial.held.value, sum)
                          : sum;
  }

  HCAMP_AMP void add(T& sum, int i) const {
    sum = algorithms::call<T>(operation, sum, algorithms::converted<T>(source[i]));
  }

  Source source;
  view<T> sums;
  int count;
  int stretch;
  maybe<T> initial;
  Operation operation;
};

/// Which terms meet depends only on their number and the kind of accelerator, not on its cores.
/// `initial` may be null if there are terms.
template <class T, class Source, class Operation>
T reduce(const site& on, const Source& source, int count, const T* initial,
         const Operation& operation) {
  if (count == 0)
    return *initial;
  const maybe<T> start(initial);
  using tile = typename reduce_kernel<Source, T, Operation>::tile;
  constexpr int threads = tile::threads;
  const int least_steps = on.is_cpu() ? 16384 / threads : 16;
  const int most_tiles = on.is_cpu() ? 256 : 4096;
  const int stretch = greater(pieces_of(count, most_tiles * threads), least_steps) * threads;
  const int tiles = pieces_of(count, stretch);
  const view<T> sums = on.scratch<T>(tiles);
  on.launch_tiles<tile>(
      tiles, reduce_kernel<Source, T, Operation>{source, sums, count, stretch, start, operation});
  if (tiles > 1)
    on.launch_tiles<tile>(
        1, reduce_kernel<view<const T>, T, Operation>{sums, sums, tiles, tiles, start, operation});
  return sums.fetch();
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

/// \file
/// A scan in one pass: each thread sums its row, learns what precedes it, and scans it.
#pragma once

#include <hcamp/core/detail/algorithms/chain.h>
#include <hcamp/core/detail/algorithms/row.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class Shape, bool IsInclusive, class Source, class Element, class T, class Operation>
struct scan_kernel {
  using own_row = row<Shape, T, Source>;

  HCAMP_AMP void operator()(const member& me) const {
    tile_static cell<T> cells[own_row::cells_for_a_tile];
    const own_row own(me, source, output.size(), cells);
    const bool is_first = me.tile == 0 && me.thread == 0;
    const T sum = sum_of(own);
    const partial_sums<T> rows = algorithms::scan_across<Shape::threads>(
        me.thread, Shape::threads, is_first && initial.exists ? add(initial.held.value, sum) : sum,
        operation);
    T before = tiles.sum_before(me, rows.total, operation);
    if (me.thread > 0)
      before = me.tile == 0 ? rows.before : add(before, rows.before);
    if (is_first && initial.exists)
      before = initial.held.value;
    scan(own, before, initial.exists || !is_first);
    own.flush(output);
  }

  HCAMP_AMP T add(const T& a, const T& b) const { return algorithms::call<T>(operation, a, b); }

  // These take four elements at a time, so that few additions wait for the one before.

  HCAMP_AMP T sum_of(const own_row& own) const {
    T sum = own[0];
    int i = 1;
    for (; i + 3 < own.size(); i += 4)
      sum = add(sum, add(add(own[i], own[i + 1]), add(own[i + 2], own[i + 3])));
    for (; i < own.size(); ++i)
      sum = add(sum, own[i]);
    return sum;
  }

  HCAMP_AMP void scan(const own_row& own, T sum, bool has_sum) const {
    advance(own, 0, sum, has_sum ? add(sum, own[0]) : own[0]);
    int i = 1;
    for (; i + 3 < own.size(); i += 4) {
      const T start = sum;
      const T one = own[i];
      const T two = add(one, own[i + 1]);
      const T three = add(two, own[i + 2]);
      const T four = add(three, own[i + 3]);
      advance(own, i, sum, add(start, one));
      advance(own, i + 1, sum, add(start, two));
      advance(own, i + 2, sum, add(start, three));
      advance(own, i + 3, sum, add(start, four));
    }
    for (; i < own.size(); ++i)
      advance(own, i, sum, add(sum, own[i]));
  }

  HCAMP_AMP void advance(const own_row& own, int i, T& sum, const T& next) const {
    own.put(output, i, IsInclusive ? next : sum);
    sum = next;
  }

  Source source;
  view<Element> output;
  chain<T, Shape::threads> tiles;
  maybe<T> initial;
  Operation operation;
};

template <class Shape, bool IsInclusive, class T, class Source, class Element, class Operation>
void scan_in(const site& on, const Source& source, const view<Element>& output, const T* initial,
             const Operation& operation) {
  const int tiles = pieces_of(output.size(), Shape::elements);
  on.launch_tiles<Shape>(tiles, scan_kernel<Shape, IsInclusive, Source, Element, T, Operation>{
                                    source, output, {on, tiles}, maybe<T>(initial), operation});
}

/// Sums in T. An inclusive scan's `initial` may be null. The output may be what the source reads.
template <bool IsInclusive, class T, class Source, class Element, class Operation>
void scan(const site& on, const Source& source, const view<Element>& output, const T* initial,
          const Operation& operation) {
  if (output.size() == 0)
    return;
  if (on.is_cpu())
    algorithms::scan_in<cpu_rows<T, 65536>, IsInclusive>(on, source, output, initial, operation);
  else
    algorithms::scan_in<gpu_rows<T>, IsInclusive>(on, source, output, initial, operation);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

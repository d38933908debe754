/// \file
/// The scans and copy_if, each in one launch. A thread works along one row of its tile's elements.
#pragma once

#include <hcamp/core/detail/algorithms/chain.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class T, int Bytes> using cpu_rows = cpu_shape<Bytes / sizeof(T)>;
template <class T, int Threads = threads_for<T>()>
using gpu_rows = gpu_shape<Threads, lesser<int>(31, 32768 / (Threads * sizeof(T)) - 1)>;

/// One thread's part of a source. Neighbouring threads should use neighbouring elements, so these
/// rows pass through tile memory, where the source's last element fills them up.
template <class Shape, class T, class Source> class row {
public:
  static constexpr int cells_for_a_tile = Shape::elements;

  HCAMP_AMP row(const member& me, const Source& source, int count, cell<T>* cells)
      : me_(me), cells_(cells), first_(me.tile * Shape::elements), rest_(count - first_) {
    Shape::across(me, rest_,
                  [&](int i) HCAMP_AMP { cells[i].value = static_cast<T>(source[first_ + i]); });
    if (rest_ < Shape::elements) {
      wait_for_tile();
      for (int i = rest_ + me.thread; i < Shape::elements; i += Shape::threads)
        cells[i].value = cells[rest_ - 1].value;
    }
    wait_for_tile();
  }

  HCAMP_AMP int size() const { return Shape::items; }
  HCAMP_AMP bool is_filler(int k) const { return place(k) >= rest_; }
  HCAMP_AMP T operator[](int k) const { return cells_[place(k)].value; }

  template <class Output> HCAMP_AMP void put(const Output&, int k, const T& value) const {
    cells_[place(k)].value = value;
  }

  /// Follows the calls of `put`.
  template <class Output> HCAMP_AMP void flush(const Output& output) const {
    wait_for_tile();
    Shape::across(me_, rest_, [&](int i) HCAMP_AMP { output[first_ + i] = cells_[i].value; });
  }

private:
  HCAMP_AMP int place(int k) const { return me_.thread * Shape::items + k; }

  member me_;
  cell<T>* cells_;
  int first_;
  int rest_;
};

/// The only thread of a tile works in the data itself.
template <int Items, class T, class Source> class row<cpu_shape<Items>, T, Source> {
public:
  static constexpr int cells_for_a_tile = 1;

  HCAMP_AMP row(const member& me, const Source& source, int count, cell<T>*)
      : source_(source), first_(me.tile * Items), size_(lesser(Items, count - first_)) {}

  HCAMP_AMP int size() const { return size_; }
  HCAMP_AMP bool is_filler(int) const { return false; }
  HCAMP_AMP T operator[](int k) const { return static_cast<T>(source_[first_ + k]); }

  template <class Output> HCAMP_AMP void put(const Output& output, int k, const T& value) const {
    output[first_ + k] = value;
  }

  template <class Output> HCAMP_AMP void flush(const Output&) const {}

private:
  const Source& source_;
  int first_;
  int size_;
};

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

template <class Shape, class T, class Predicate> struct copy_if_kernel {
  HCAMP_AMP void operator()(const member& me) const {
    tile_static cell<T> cells[Shape::elements];
    tile_static int starts[Shape::threads + 1];
    const int kept = move_to_front(me, cells);
    const partial_sums<int> rows =
        algorithms::scan_across<Shape::threads>(me.thread, Shape::threads, kept, plus());
    const int before = tiles.sum_before(me, rows.total, plus());
    const int end = (me.tile == 0 ? 0 : before) + rows.through;
    starts[me.thread] = end - kept;
    if (me.thread == Shape::threads - 1) {
      starts[Shape::threads] = end;
      if ((me.tile + 1) * Shape::elements >= input.size())
        total[0] = end;
    }
    wait_for_tile();

    // The threads of a warp store one row at a time.
    constexpr int warp = lesser(+Shape::threads, 32);
#pragma unroll 8
    for (int turn = 0; turn < warp; ++turn) {
      const int owner = me.thread / warp * warp + turn;
      const int start = starts[owner];
      const int length = lesser(starts[owner + 1], output.size()) - start;
      for (int k = me.thread % warp; k < lesser(length, +Shape::items); k += warp)
        output[start + k] = cells[owner * Shape::items + k].value;
    }
  }

  /// Leaves the elements that pass at the start of the thread's row of cells.
  HCAMP_AMP int move_to_front(const member& me, cell<T>* cells) const {
    const row<Shape, T, view<const T>> own(me, input, input.size(), cells);
    int kept = 0;
#pragma unroll(Shape::threads > 1 ? Shape::items : 4)
    for (int i = 0; i < own.size(); ++i) {
      const T value = own[i];
      cells[me.thread * Shape::items + kept].value = value;
      kept += algorithms::call<bool>(predicate, value) && !own.is_filler(i) ? 1 : 0;
    }
    return kept;
  }

  view<const T> input;
  view<T> output;
  view<int> total;
  chain<int, Shape::threads> tiles;
  Predicate predicate;
};

template <class Shape, class T, class Predicate>
int copy_if_in(const site& on, const view<const T>& input, const view<T>& output,
               const Predicate& predicate) {
  const int tiles = pieces_of(input.size(), Shape::elements);
  const copy_if_kernel<Shape, T, Predicate> kernel = {
      input, output, on.scratch<int>(1), {on, tiles}, predicate};
  on.launch_tiles<Shape>(tiles, kernel);
  return kernel.total.fetch();
}

/// Gives how many elements pass, and copies those that fit. The output may start where the input
/// does, since a tile writes only once all earlier ones have read.
template <class T, class Predicate>
int copy_if(const site& on, const view<const T>& input, const view<T>& output,
            const Predicate& predicate) {
  if (input.size() == 0)
    return 0;
  return on.is_cpu() ? algorithms::copy_if_in<cpu_rows<T, 32768>>(on, input, output, predicate)
                     : algorithms::copy_if_in<gpu_rows<T>>(on, input, output, predicate);
}

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

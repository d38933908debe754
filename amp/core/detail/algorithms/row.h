/// \file
/// The consecutive elements that one thread of a scan or of copy_if works along.
#pragma once

#include <hcamp/core/detail/algorithms/across_tile.h>
#include <hcamp/core/detail/algorithms/site.h>

#pragma GCC visibility push(hidden)
namespace hcamp {
namespace detail {
namespace algorithms {

template <class T, int Bytes> using cpu_rows = cpu_shape<Bytes / sizeof(T)>;
/// The tile takes up to 32 KiB.
template <class T, int Threads = threads_for<T>()>
using gpu_rows = gpu_shape<Threads, lesser<int>(31, 32768 / (Threads * sizeof(T)) - 1)>;

/// One thread's part of a source. Neighbouring threads should use neighbouring elements, so these
/// rows pass through tile memory, where the source's last element fills them up.
template <class Shape, class T, class Source> class row {
public:
  static constexpr int cells_for_a_tile = Shape::elements;

  HCAMP_AMP row(const member& me, const Source& source, int count, cell<T>* cells)
      : me_(me), cells_(cells), first_(me.tile * Shape::elements), rest_(count - first_) {
    Shape::across(me, rest_, [&](int i) HCAMP_AMP {
      cells[i].value = algorithms::converted<T>(source[first_ + i]);
    });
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
  HCAMP_AMP T operator[](int k) const { return algorithms::converted<T>(source_[first_ + k]); }

  template <class Output> HCAMP_AMP void put(const Output& output, int k, const T& value) const {
    output[first_ + k] = value;
  }

  template <class Output> HCAMP_AMP void flush(const Output&) const {}

private:
  const Source& source_;
  int first_;
  int size_;
};

} // namespace algorithms
} // namespace detail
} // namespace hcamp
#pragma GCC visibility pop

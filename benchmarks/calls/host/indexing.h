/// \file
/// One thread of the host adds each element's column to it, through views that it has just made.
/// The twins run the same loop through pointers.

#pragma once

#include "sides/call.h"

namespace benchmark::indexing {

template <class T> struct workload : basic_workload {
  /// The loop covers all but `margin` columns at the end of each row.
  explicit workload(scale size, int margin = 0) : basic_workload(size), columns(pitch - margin) {}

  int planes = 4, rows = pick(3, 64, 500, 500), pitch = pick(37, 512, 3000, 3000), columns;
  std::vector<T> in = integers<T>(planes * rows * pitch, 0, 100);
  std::vector<T>& out = output<T>(planes * rows * columns);

  void verify() const override {
    for (int i = 0; i < static_cast<int>(out.size()); ++i)
      expect_equal("out", i, out[i],
                   static_cast<T>(in[i / columns * pitch + i % columns] + i % columns));
  }
};

#if defined(__HCC__)

template <class T> void measure(workload<T>& w, device& on, const std::function<void()>& loop) {
  on.count_bytes((w.in.size() + w.out.size()) * sizeof(T));
  on.measure(loop);
}

template <class T> void add_columns(const array_view<const T, 2>& in, const array_view<T, 2>& out) {
  for (int y = 0; y < out.get_extent()[0]; ++y)
    for (int x = 0; x < out.get_extent()[1]; ++x)
      out(y, x) = in(y, x) + x;
}

template <class T> void run_kernels(workload<T>& w, device& on) {
  const int height = w.planes * w.rows;
  measure(w, on, [&] {
    const array_view<const T, 2> in(height, w.pitch, w.in);
    add_columns<T>(in.section(0, 0, height, w.columns), {height, w.columns, w.out});
  });
}

#elif defined(_OPENMP)

template <class T> void run_openmp(workload<T>& w) {
  const int height = w.planes * w.rows, pitch = w.pitch, columns = w.columns;
  const T* in = w.in.data();
  T* out = w.out.data();
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < columns; ++x)
      out[y * columns + x] = in[y * pitch + x] + x;
}

#endif

} // namespace benchmark::indexing

namespace benchmark::index_matrix {
using workload = indexing::workload<int>;
}

/// A store of a byte may change anything, as far as C++ says. Only hc has views of bytes.
namespace benchmark::index_bytes {

struct workload : indexing::workload<unsigned char> {
  using indexing::workload<unsigned char>::workload;
};

#if defined(__HCC__) && !defined(BENCHMARK_HC)
void run_kernels(workload&, device&) = delete;
#endif

} // namespace benchmark::index_bytes

namespace benchmark::index_section {

struct workload : indexing::workload<int> {
  explicit workload(scale size) : indexing::workload<int>(size, 5) {}
};

} // namespace benchmark::index_section

namespace benchmark::index_projections {

struct workload : indexing::workload<int> {
  using indexing::workload<int>::workload;
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  measure(w, on, [&] {
    const array_view<const int, 3> in(w.planes, w.rows, w.pitch, w.in);
    const array_view<int, 3> out(w.planes, w.rows, w.columns, w.out);
    for (int z = 0; z < out.get_extent()[0]; ++z)
      for (int y = 0; y < out.get_extent()[1]; ++y)
        for (int x = 0; x < out.get_extent()[2]; ++x)
          out[z][y][x] = in[z][y][x] + x;
  });
}

#endif

} // namespace benchmark::index_projections

/// \file
/// One thread of the host adds each element's column to it, through views. The twins run the same
/// loop through pointers.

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

template <class T> void run_kernels(workload<T>& w, device& on) {
  const int height = w.planes * w.rows;
  const auto in = on.read(w.in, height, w.pitch).section(0, 0, height, w.columns);
  const auto out = on.write(w.out, height, w.columns);
  on.measure([&] {
    for (int y = 0; y < out.get_extent()[0]; ++y)
      for (int x = 0; x < out.get_extent()[1]; ++x)
        out(y, x) = in(y, x) + x;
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
  const auto in = on.read(w.in, w.planes, w.rows, w.pitch);
  const auto out = on.write(w.out, w.planes, w.rows, w.columns);
  on.measure([&] {
    for (int z = 0; z < out.get_extent()[0]; ++z)
      for (int y = 0; y < out.get_extent()[1]; ++y)
        for (int x = 0; x < out.get_extent()[2]; ++x)
          out[z][y][x] = in[z][y][x] + x;
  });
}

#endif

} // namespace benchmark::index_projections

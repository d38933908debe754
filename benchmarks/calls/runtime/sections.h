/// \file
/// The middle of a matrix on the accelerator goes to a dense one, there or on the host.

#pragma once

#include "sides/call.h"

namespace benchmark::section_copy {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int height = pick(61, 128, 3000, 10'000), width = pick(83, 160, 3000, 11'000);
  int top = 11, left = 23, rows = height - 2 * top, columns = width - 2 * left;
  std::vector<float> matrix = reals(height * width, -1, 1);
  std::vector<float>& middle = output<float>(rows * columns);

  void verify() const override {
    for (const auto [y, x] : sample_grid(rows, columns))
      expect_equal("middle", y * columns + x, middle[y * columns + x],
                   matrix[(top + y) * width + left + x]);
  }
};

#if defined(__HCC__)

/// The section keeps its array's data alive.
inline auto resident_middle(const workload& w, device& on) {
  on.count_bytes(w.middle.size() * sizeof(float));
  const dialect::array<float, 2> matrix(w.height, w.width, w.matrix.begin(), on.queue);
  return matrix.section(w.top, w.left, w.rows, w.columns);
}

inline void run_kernels(workload& w, device& on) {
  const auto from = resident_middle(w, on);
  dialect::array<float, 2> to(w.rows, w.columns, w.middle.begin(), on.queue);
  on.measure([&] { dialect::copy(from, to); });
  dialect::copy(to, w.middle.begin());
}

#elif defined(__CUDACC__)

inline void measure_copy(const workload& w, device& on, float* to, cudaMemcpyKind kind) {
  const float* from = on.read(w.matrix).data + w.top * w.width + w.left;
  const std::size_t row = w.columns * sizeof(float);
  on.measure(
      [&] { check(cudaMemcpy2D(to, row, from, w.width * sizeof(float), row, w.rows, kind)); });
}

inline void run_kernels(workload& w, device& on) {
  measure_copy(w, on, on.write(w.middle).data, cudaMemcpyDeviceToDevice);
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  const auto copy_row = [&](int y) {
    std::copy_n(&w.matrix[(w.top + y) * w.width + w.left], w.columns, &w.middle[y * w.columns]);
  };
  if (w.middle.size() <= 1 << 16) {
    for (int y = 0; y < w.rows; ++y)
      copy_row(y);
    return;
  }
#pragma omp parallel for
  for (int y = 0; y < w.rows; ++y)
    copy_row(y);
}

#endif

} // namespace benchmark::section_copy

namespace benchmark::section_read {

struct workload : section_copy::workload {
  using section_copy::workload::workload;
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const auto from = resident_middle(w, on);
  on.measure([&] { dialect::copy(from, w.middle.begin()); });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  measure_copy(w, on, w.middle.data(), cudaMemcpyDeviceToHost);
}

#endif

} // namespace benchmark::section_read

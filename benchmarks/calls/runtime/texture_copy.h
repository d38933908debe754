/// \file
/// A round trip through a texture of rank 2, which only C++ AMP has.

#pragma once

#include "calls/runtime/round_trip.h"

#if defined(__HCC__) && !defined(BENCHMARK_HC)
#include <amp_graphics.h>
#endif

namespace benchmark::texture_copy {

/// Not a round_trip::workload, whose kernels hc would take for its own.
struct workload : basic_workload {
  using basic_workload::basic_workload;
  int side = pick(101, 64, 4096, 8192);
  std::vector<float> sent = reals(side * side, -1, 1);
  std::vector<float>& received = output<float>(side * side);

  void verify() const override { expect_all("received", received, sent); }
};

#if defined(__HCC__) && !defined(BENCHMARK_HC)

inline void run_kernels(workload& w, device& on) {
  namespace graphics = concurrency::graphics;
  graphics::texture<float, 2> image(w.side, w.side, on.queue);
  on.count_bytes(image.data_length);
  on.measure([&] {
    graphics::copy(w.sent.data(), image.data_length, image);
    graphics::copy(image, w.received.data(), image.data_length);
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const std::size_t row = w.side * sizeof(float);
  cudaArray_t image = nullptr;
  check(cudaMallocArray(&image, &format, w.side, w.side));
  on.keep({image, cudaFreeArray});
  on.measure([&] {
    check(cudaMemcpy2DToArray(image, 0, 0, w.sent.data(), row, row, w.side, cudaMemcpyDefault));
    check(
        cudaMemcpy2DFromArray(w.received.data(), row, image, 0, 0, row, w.side, cudaMemcpyDefault));
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w, stopwatch& watch) {
  std::vector<float> image(w.sent.size());
  watch.measure([&] {
    round_trip::copy_elements(w.sent.data(), image.data(), w.side * w.side);
    round_trip::copy_elements(image.data(), w.received.data(), w.side * w.side);
  });
}

#endif

} // namespace benchmark::texture_copy

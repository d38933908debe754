/// \file
/// Copies pageable host memory to the accelerator and back.

#pragma once

#include "sides/call.h"

namespace benchmark::round_trip {

struct workload : basic_workload {
  explicit workload(scale size, int small = 1 << 12, int large = 1 << 24, int gpu = 1 << 26)
      : basic_workload(size), count(pick(100'003, small, large, gpu)) {}

  int count;
  std::vector<float> sent = reals(count, -1, 1);
  std::vector<float>& received = output<float>(count);

  std::size_t bytes() const { return count * sizeof(float); }
  void verify() const override { expect_all("received", received, sent); }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  dialect::array<float> resident(w.count, on.queue);
  on.count_bytes(w.bytes());
  on.measure([&] {
    dialect::copy(w.sent.begin(), w.sent.end(), resident);
    dialect::copy(resident, w.received.begin());
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  // Starts as poison, since fresh device memory may still hold what hcamp's side sent.
  float* resident = on.write(w.received).data;
  on.measure([&] {
    check(cudaMemcpy(resident, w.sent.data(), w.bytes(), cudaMemcpyHostToDevice));
    check(cudaMemcpy(w.received.data(), resident, w.bytes(), cudaMemcpyDeviceToHost));
  });
}

#elif defined(_OPENMP)

/// In parallel, unless that is not worth a team.
template <class T> void copy_elements(const T* from, T* to, int count) {
  constexpr int piece = 1 << 16;
  if (count <= piece) {
    std::copy_n(from, count, to);
    return;
  }
#pragma omp parallel for
  for (int start = 0; start < count; start += piece)
    std::copy_n(from + start, std::min(piece, count - start), to + start);
}

inline void run_openmp(workload& w, stopwatch& watch) {
  std::vector<float> resident(w.count);
  watch.measure([&] {
    copy_elements(w.sent.data(), resident.data(), w.count);
    copy_elements(resident.data(), w.received.data(), w.count);
  });
}

#endif

} // namespace benchmark::round_trip

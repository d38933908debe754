/// \file
/// A round trip from a std::deque and back to one, whose elements are not all adjacent.

#pragma once

#include "calls/runtime/round_trip.h"

#include <deque>

namespace benchmark::iterator_copy {

struct workload : round_trip::workload {
  explicit workload(scale size) : round_trip::workload(size, 1 << 12, 1 << 22, 1 << 22) {}

  /// `measure` gets the two deques.
  template <class Measure> void with_deques(Measure measure) {
    const std::deque<float> from(sent.begin(), sent.end());
    std::deque<float> to(received.begin(), received.end());
    measure(from, to);
    std::copy(to.begin(), to.end(), received.begin());
  }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  dialect::array<float> resident(w.count, on.queue);
  on.count_bytes(w.bytes());
  w.with_deques([&](const std::deque<float>& from, std::deque<float>& to) {
    on.measure([&] {
      dialect::copy(from.begin(), from.end(), resident);
      dialect::copy(resident, to.begin());
    });
  });
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  float* resident = on.scratch<float>(w.count).data;
  std::vector<float> between(w.count);
  w.with_deques([&](const std::deque<float>& from, std::deque<float>& to) {
    on.measure([&] {
      std::copy(from.begin(), from.end(), between.begin());
      check(cudaMemcpy(resident, between.data(), w.bytes(), cudaMemcpyHostToDevice));
      check(cudaMemcpy(between.data(), resident, w.bytes(), cudaMemcpyDeviceToHost));
      std::copy(between.begin(), between.end(), to.begin());
    });
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w, stopwatch& watch) {
  std::vector<float> resident(w.count);
  w.with_deques([&](const std::deque<float>& from, std::deque<float>& to) {
    watch.measure([&] {
      std::copy(from.begin(), from.end(), resident.begin());
      std::copy(resident.begin(), resident.end(), to.begin());
    });
  });
}

#endif

} // namespace benchmark::iterator_copy

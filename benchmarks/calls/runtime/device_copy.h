/// \file
/// Copies within the accelerator's memory, which shows the bandwidth that a kernel can hope for.

#pragma once

#include "calls/runtime/round_trip.h"

namespace benchmark::device_copy {

struct workload : round_trip::workload {
  using round_trip::workload::workload;
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  const dialect::array<float> from(w.count, w.sent.begin(), on.queue);
  dialect::array<float> to(w.count, w.received.begin(), on.queue);
  on.count_bytes(w.bytes());
  on.measure([&] { dialect::copy_async(from, to).get(); });
  dialect::copy(to, w.received.begin());
}

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  const float* from = on.read(w.sent).data;
  float* to = on.write(w.received).data;
  on.measure([&] { check(cudaMemcpy(to, from, w.bytes(), cudaMemcpyDeviceToDevice)); });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w, stopwatch& watch) {
  watch.measure([&] { round_trip::copy_elements(w.sent.data(), w.received.data(), w.count); });
}

#endif

} // namespace benchmark::device_copy

/// \file
/// Copies pageable host memory to the accelerator and back. OpenMP has nowhere to copy to.

#pragma once

#include "sides/call.h"

namespace benchmark::round_trip {

struct workload : basic_workload {
  using basic_workload::basic_workload;
  int count = pick(100'003, 1 << 17, 1 << 24, 1 << 26);
  std::vector<float> sent = reals(count, -1, 1);
  std::vector<float>& received = output<float>(count);

  void verify() const override { expect_all("received", received, sent); }
};

#if defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  dialect::array<float> resident(w.count, on.queue);
  on.count_bytes(w.count * sizeof(float));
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
    check(cudaMemcpy(resident, w.sent.data(), w.count * sizeof(float), cudaMemcpyHostToDevice));
    check(cudaMemcpy(w.received.data(), resident, w.count * sizeof(float), cudaMemcpyDeviceToHost));
  });
}

#endif

} // namespace benchmark::round_trip

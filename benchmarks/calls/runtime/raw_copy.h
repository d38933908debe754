/// \file
/// A round trip between pinned and device memory from am_alloc, which only hc has.

#pragma once

#include "calls/runtime/round_trip.h"

#if defined(__HCC__) && defined(BENCHMARK_HC)
#include <hc_am.hpp>
#endif

namespace benchmark::raw_copy {

struct workload : round_trip::workload {
  using round_trip::workload::workload;

  /// `pinned` has room for both vectors. `measure` gets the two halves.
  template <class Measure> void through(float* pinned, Measure measure) {
    float* const back = std::copy(sent.begin(), sent.end(), pinned);
    std::copy(received.begin(), received.end(), back);
    measure(pinned, back);
    std::copy_n(back, count, received.begin());
  }
};

#if defined(__HCC__) && defined(BENCHMARK_HC)

inline void run_kernels(workload& w, device& on) {
  using block = std::unique_ptr<float, decltype(&hc::am_free)>;
  const hc::accelerator owner = on.queue.get_accelerator();
  const block pinned(hc::am_alloc(2 * w.bytes(), owner, amHostPinned), hc::am_free);
  const block resident(hc::am_alloc(w.bytes(), owner, 0), hc::am_free);
  on.count_bytes(w.bytes());
  w.through(pinned.get(), [&](const float* from, float* to) {
    on.measure([&] {
      on.queue.copy_async(from, resident.get(), w.bytes());
      on.queue.copy_async(resident.get(), to, w.bytes());
    });
  });
}

#elif defined(__HCC__)

void run_kernels(workload&, device&) = delete;

#elif defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  float *pinned = nullptr, *resident = on.scratch<float>(w.count).data;
  check(cudaMallocHost(&pinned, 2 * w.bytes()));
  on.keep({pinned, cudaFreeHost});
  w.through(pinned, [&](const float* from, float* to) {
    on.measure([&] {
      check(cudaMemcpyAsync(resident, from, w.bytes(), cudaMemcpyHostToDevice));
      check(cudaMemcpyAsync(to, resident, w.bytes(), cudaMemcpyDeviceToHost));
    });
  });
}

#endif

} // namespace benchmark::raw_copy

/// \file
/// Series of tiny launches with a marker after each, which the host waits for, hangs a callback
/// on, or hands to another queue.

#pragma once

#include "calls/runtime/launch_series.h"

#include <future>

namespace benchmark::marker_wait {

struct workload : launch_series::workload {
  using launch_series::workload::workload;
};

#if defined(__CUDACC__)

inline cudaEvent_t make_event(device& on) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  on.keep({event, cudaEventDestroy});
  return event;
}

inline void run_kernels(workload& w, device& on) {
  const cudaEvent_t marker = make_event(on);
  measure_series(w, on, [&] {
    check(cudaEventRecord(marker, on.queue));
    check(cudaEventSynchronize(marker));
  });
}

#elif defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  measure_series(w, on, [&] { on.queue.create_marker().wait(); });
}

#endif

} // namespace benchmark::marker_wait

/// The host goes on once another thread has called it back.
namespace benchmark::future_then {

struct workload : launch_series::workload {
  explicit workload(scale size) : launch_series::workload(size, 100) {}
};

#if defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  measure_series(w, on, [&] {
    std::promise<void> called;
    const auto callback = [](void* promise) {
      std::promise<void>(std::move(*static_cast<std::promise<void>*>(promise))).set_value();
    };
    const std::future<void> heard = called.get_future();
    check(cudaLaunchHostFunc(on.queue, callback, &called));
    heard.wait();
  });
}

#elif defined(__HCC__)

inline void run_kernels(workload& w, device& on) {
  measure_series(w, on, [&] {
    std::promise<void> called;
    const std::future<void> heard = called.get_future();
    on.queue.create_marker().then([&] { std::promise<void>(std::move(called)).set_value(); });
    heard.wait();
  });
}

#elif defined(_OPENMP)

inline void run_openmp(workload& w) {
  for (int launch = 0; launch < w.launches; ++launch) {
    count_launch(w, launch);
    std::async(std::launch::async, [] {}).wait();
  }
}

#endif

} // namespace benchmark::future_then

/// Another queue follows each launch, and the next launch follows that queue. Only hc can say so.
namespace benchmark::blocking_marker {

struct workload : launch_series::workload {
  using launch_series::workload::workload;
};

#if defined(__CUDACC__)

inline void run_kernels(workload& w, device& on) {
  cudaStream_t other = nullptr;
  check(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  on.keep({other, cudaStreamDestroy});
  const cudaEvent_t marker = marker_wait::make_event(on);
  measure_series(w, on, [&] {
    check(cudaEventRecord(marker, on.queue));
    check(cudaStreamWaitEvent(other, marker));
    check(cudaEventRecord(marker, other));
    check(cudaStreamWaitEvent(on.queue, marker));
  });
}

#elif defined(__HCC__) && defined(BENCHMARK_HC)

inline void run_kernels(workload& w, device& on) {
  const hc::accelerator_view other = on.queue.get_accelerator().create_view();
  measure_series(w, on, [&] {
    on.queue.create_blocking_marker(other.create_blocking_marker(on.queue.create_marker()));
  });
}

#endif

} // namespace benchmark::blocking_marker

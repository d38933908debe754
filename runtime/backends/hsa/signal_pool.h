/// \file
/// Completion signals, which are dear to make, and what each one in use stands for.
#pragma once

#include "backends/hsa/driver.h"

#include <deque>
#include <memory>
#include <mutex>

namespace hcamp::detail::hsa {

/// 1 until its work has finished, then 0; negative if a copy has failed. Whatever the GPU may still
/// wait for or set must hold a reference, since the last one hands it out again.
using signal_ref = std::shared_ptr<hsa_signal_t>;
/// Such as "the kernel at blur.cpp:9".
using kernel_name = std::shared_ptr<const std::string>;

/// Thread-safe. Lasts as long as the process.
class signal_pool {
public:
  /// Null if ROCr has no more. The arguments are for a kernel's signal.
  signal_ref take(kernel_name kernel = nullptr, const hsa_queue_t* ring = nullptr);

  bool was_ever_used();
  bool has_failed_copy();
  /// The kernels that may be running on the ring or, if that is null, on any. If there are none:
  /// the one that was launched last. Empty if there has been no launch.
  std::string suspects(const hsa_queue_t* ring);

private:
  struct entry {
    hsa_signal_t handle;
    kernel_name kernel = nullptr;
    const hsa_queue_t* ring = nullptr;
    std::uint64_t launch = 0;
  };

  std::mutex mutex_;
  std::deque<entry> all_;
  std::vector<entry*> spare_;
  std::uint64_t launches_ = 0;
  kernel_name last_launched_;
};

} // namespace hcamp::detail::hsa

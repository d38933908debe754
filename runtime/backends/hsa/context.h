/// \file
/// One GPU agent, and whether it still works.
///
/// ROCr reports a fault on a thread of its own and completes none of the pending signals. So the
/// fault is recorded here, and every wait looks for it between short naps.
#pragma once

#include "backends/hsa/signal_pool.h"

#include <atomic>
#include <chrono>
#include <string_view>

namespace hcamp::detail::hsa {

/// What discovery has found. A pool's handle is 0 if there is none.
struct agent_facts {
  std::string path;
  std::string processor; ///< Such as "gfx90a".
  hsa_agent_t agent{};
  hsa_agent_t host{};
  hsa_amd_memory_pool_t device_pool{};
  hsa_amd_memory_pool_t fine_device_pool{};
  hsa_amd_memory_pool_t coarse_host_pool{}; ///< The fine-grained one, if there is none.
  hsa_amd_memory_pool_t host_pool{};
  hsa_amd_memory_pool_t argument_pool{};
  std::uint32_t ring_size = 0;
  std::uint64_t ticks_per_second = 0;
  bool lacks_atomics = false; ///< On the link to the host.
};

/// Thread-safe. Lasts as long as the process.
class context : public agent_facts {
public:
  explicit context(agent_facts facts) : agent_facts(std::move(facts)) {}

  /// Throws if the driver call failed. `action` completes "cannot ...".
  void check(hsa_status_t code, std::string_view action) const;

  /// What the GPU may still be using is never given back to the driver once this is true.
  bool is_lost() const { return is_lost_.load(std::memory_order_acquire); }
  void require_working() const;
  /// `reason` completes "... is lost: ". Only the first call counts.
  void lose(const std::string& reason);
  /// Blames the kernel that is running on the ring or, if that is null, on any.
  void lose_to_kernel(const std::string& cause, const hsa_queue_t* ring,
                      std::string_view remedy = "Check its indices and pointers.");

  signal_ref take_signal(kernel_name kernel = nullptr, const hsa_queue_t* ring = nullptr);
  bool was_ever_used() { return signals_.was_ever_used(); }
  /// These throw if the GPU is lost.
  bool is_done(hsa_signal_t work);
  bool wait_for(hsa_signal_t work, std::chrono::milliseconds limit);
  void wait(hsa_signal_t work);

private:
  void lose_to_copy();

  signal_pool signals_;
  std::once_flag has_fault_;
  std::atomic<bool> is_lost_ = false;
  std::string fault_;
};

} // namespace hcamp::detail::hsa

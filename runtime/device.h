/// \file
/// An accelerator as the rest of the runtime sees it.
#pragma once

#include "backends/backend.h"
#include "queue.h"

#include <atomic>
#include <mutex>
#include <unordered_set>

struct hcamp_device {
public:
  hcamp_device(std::unique_ptr<hcamp::detail::backend::device> implementation,
               std::size_t position);

  hcamp::detail::backend::device& backend() const { return *backend_; }
  const hcamp_device_info& info() const { return info_; }
  std::size_t position() const { return position_; }
  /// Whose memory the device works in: its own, or null for the host's.
  hcamp_device* memory() { return info_.shares_host_memory != 0 ? nullptr : this; }

  /// Throws if there is not enough memory.
  std::byte* allocate(std::size_t bytes);
  void deallocate(std::byte* memory) noexcept;
  /// Copies at once, beside whatever the device's queues are doing.
  void copy(std::span<const hcamp::detail::backend::transfer> transfers);

  hcamp::detail::queue_ref default_queue(hcamp_dialect dialect);
  /// Waits for all that has been given to any of the device's queues.
  void drain();

  /// A retired device's driver is about to shut down. Its work goes to `simd` instead.
  bool is_retired() const { return is_retired_.load(std::memory_order_acquire); }
  void retire() { is_retired_.store(true, std::memory_order_release); }

private:
  friend struct hcamp_queue;

  hcamp::detail::queue_ref make_queue();

  std::unique_ptr<hcamp::detail::backend::device> backend_;
  hcamp_device_info info_;
  std::size_t position_;
  std::atomic<bool> is_retired_ = false;
  std::once_flag has_default_queue_;
  hcamp::detail::queue_ref default_queue_;
  std::once_flag has_transfer_queue_;
  hcamp::detail::queue_ref transfer_queue_;
  pthread_key_t thread_queue_{};
  std::mutex queues_mutex_;
  std::unordered_set<hcamp_queue*> queues_;
};

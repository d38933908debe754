/// \file
/// An accelerator as the rest of the runtime sees it.
#pragma once

#include "backends/backend.h"
#include "devices/queue.h"

#include <boost/container/small_vector.hpp>

#include <atomic>
#include <list>
#include <mutex>
#include <unordered_set>

struct hcamp_device {
public:
  static constexpr std::uint32_t queuing_mode_automatic = 1;

  hcamp_device(std::unique_ptr<hcamp::detail::backend::device> implementation,
               std::size_t position);

  hcamp::detail::backend::device& backend() const { return *backend_; }
  const hcamp_device_info& info() const { return info_; }
  std::size_t position() const { return position_; }
  /// `cpu`, `simd` and `ref` take the first three positions.
  bool is_gpu() const { return position_ >= 3; }
  /// Whose memory the device works in: its own, or null for the host's.
  hcamp_device* memory() { return info_.shares_host_memory != 0 ? nullptr : this; }

  /// Throws if there is not enough memory.
  std::byte* allocate(std::size_t bytes);
  void deallocate(std::byte* memory) noexcept;
  /// Waits for the work that keeps the queues' spare blocks in use. Gives whether there were any.
  bool reclaim_spares();
  /// Copies at once, beside whatever the device's queues are doing.
  void copy(std::span<const hcamp::detail::backend::transfer> transfers);

  hcamp_queue_info default_queue_info();
  hcamp::detail::queue_ref default_queue(hcamp_dialect dialect);
  /// Whether this is the queue that all threads of a C++ AMP program get.
  bool is_shared_default(const hcamp_queue& queue) const { return &queue == shared_default_; }
  hcamp::detail::queue_ref make_queue(hcamp_queue::role use);
  /// Oldest first. As a rule this allocates nothing, which an exit from a signal handler needs.
  boost::container::small_vector<hcamp::detail::queue_ref, 32> queues();
  /// Waits for all that has been given to any of the device's queues, whether or not it succeeds.
  void drain() noexcept;
  /// As drain, but it takes no part in the work, and gives false if that is not done in time.
  bool finishes_by(std::chrono::steady_clock::time_point deadline);
  /// Whether no thread of the runtime is, or will be, working for the device.
  bool can_fork();

  /// A retired device's driver must not be called any more.
  bool is_retired() const { return state_.load(std::memory_order_acquire) != state::working; }
  /// The driver is about to shut down. The device's work goes to `simd` instead.
  void retire() { state_ = state::shut_down; }
  /// In the child of a fork: the driver and the device's data stay with the parent.
  void abandon() { state_ = state::abandoned; }
  void require_working() const {
    if (is_retired())
      throw_retired();
  }
  void require_not_abandoned() const {
    if (state_.load(std::memory_order_relaxed) == state::abandoned)
      throw_retired();
  }

private:
  friend struct hcamp_queue;

  enum class state { working, shut_down, abandoned };

  [[noreturn]] void throw_retired() const;

  std::unique_ptr<hcamp::detail::backend::device> backend_;
  hcamp_device_info info_;
  std::size_t position_;
  std::atomic<state> state_ = state::working;
  std::once_flag has_default_queue_;
  std::atomic<hcamp_queue*> shared_default_ = nullptr; ///< Holds a reference.
  std::once_flag has_transfer_queue_;
  hcamp::detail::queue_ref transfer_queue_;
  pthread_key_t thread_queue_{};
  std::mutex queues_mutex_;
  std::list<hcamp_queue*> queues_; ///< A queue leaves before it is destroyed.
};

/// \file
/// An AQL queue: the ring of packets that the GPU reads.
#pragma once

#include "backends/hsa/context.h"

#include <condition_variable>
#include <map>
#include <optional>
#include <span>
#include <thread>

namespace hcamp::detail::hsa {

/// Every packet waits for those before it, and has system-wide fences on both sides.
///
/// If ROCr finds no scratch memory for a kernel, it stops the ring for good. The packets that are
/// left then move to a new one, where that kernel's only sets its signal.
class packet_ring : public std::enable_shared_from_this<packet_ring> {
public:
  explicit packet_ring(context& gpu);
  packet_ring(const packet_ring&) = delete;
  packet_ring& operator=(const packet_ring&) = delete;
  ~packet_ring();

  hsa_queue_t* native() const { return ring_; }

  /// The right to publish. Waits while the ring is lent to the program.
  using turn = std::unique_lock<std::mutex>;
  turn take_turn();
  void lend(const turn& own);
  turn take_back();

  /// Sets the packet's header.
  void dispatch(const turn& own, hsa_kernel_dispatch_packet_t packet);
  /// Holds later packets until the signals, at most five, are 0. `done` may have the handle 0.
  void barrier(const turn& own, std::span<const signal_ref> awaited, hsa_signal_t done);

  void mask_units(std::span<const std::uint32_t> mask);

  /// If the finished packet with this signal was refused: the bytes that each thread needed. Once.
  std::optional<std::uint32_t> take_refusal(hsa_signal_t done);

private:
  void create();
  void apply_mask();
  void on_error(hsa_status_t code, const hsa_queue_t* ring);
  /// These need the turn.
  void publish(hsa_packet_type_t type, std::uint16_t setup, const void* packet);
  bool replace_if_stopped();

  context& gpu_;
  std::atomic<hsa_queue_t*> ring_ = nullptr;
  std::vector<std::uint32_t> mask_;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<bool> was_lent_ = false;
  std::mutex refusals_mutex_;
  std::map<std::uint64_t, std::uint32_t> refusals_;
  std::mutex mutex_;
  std::condition_variable is_back_;
  std::thread::id borrower_;
};

/// A GPU has few hardware queues, and a program may have many views. Thread-safe.
class ring_pool {
public:
  explicit ring_pool(context& gpu) : gpu_(gpu) {}

  /// A new ring or, if there are many, the one with the fewest users.
  std::shared_ptr<packet_ring> take();

private:
  context& gpu_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<packet_ring>> rings_;
};

} // namespace hcamp::detail::hsa

/// \file
/// An AQL queue: the ring of packets that the GPU reads.
#pragma once

#include "backends/hsa/context.h"

#include <condition_variable>
#include <span>
#include <thread>

namespace hcamp::detail::hsa {

/// Every packet waits for those before it, and has system-wide fences on both sides.
class packet_ring {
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

private:
  void publish(hsa_packet_type_t type, std::uint16_t setup, const void* packet);

  context& gpu_;
  hsa_queue_t* ring_ = nullptr;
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

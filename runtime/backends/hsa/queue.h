/// \file
/// A queue of packets and copies, which ROCr keeps in no order with each other.
///
/// Each piece of work has a signal. A copy waits for the signal of the work before it, and a
/// barrier packet holds the ring until a copy or another queue's work has finished.
#pragma once

#include "backends/backend.h"
#include "backends/hsa/argument_pool.h"
#include "backends/hsa/packet_ring.h"
#include "backends/hsa/staging.h"
#include "support/error.h"

namespace hcamp::detail::hsa {

/// What the queues of one GPU share.
struct queue_resources {
  queue_resources(context& owner, address_space& space)
      : gpu(owner), memory(space), rings(owner), arguments(owner, space), staging(owner, space) {}

  context& gpu;
  address_space& memory;
  ring_pool rings;
  argument_pool arguments;
  staging_ring staging;
};

class queue final : public backend::queue {
public:
  explicit queue(queue_resources& shared)
      : shared_(shared), gpu_(shared.gpu), ring_(shared.rings.take()) {}

  backend::ticket launch(backend::kernel& code, std::span<std::byte> arguments,
                         std::size_t grid_offset) override;
  backend::ticket copy(const backend::transfer& what) override;
  bool follow(backend::queue& other) override;
  std::unique_ptr<backend::stopwatch> make_stopwatch() override;
  backend::ticket last_submitted() override { return submitted_; }
  bool has_finished(backend::ticket work) override;
  void wait(backend::ticket work) override;

  backend::ticket dispatch(hsa_kernel_dispatch_packet_t packet,
                           std::span<const std::byte> arguments, kernel_name name);
  /// A packet that does nothing but finish after all earlier work.
  signal_ref mark();
  /// Null if the work is known to have finished.
  signal_ref signal_of(backend::ticket work);

  /// Between these two the program may add packets, which later waits then cover.
  hsa_queue_t* lend_ring();
  void take_ring_back();
  hsa_queue_t* native() const { return ring_->native(); }
  void mask_units(std::span<const std::uint32_t> mask) { ring_->mask_units(mask); }

private:
  /// Owns what the GPU uses until the work has finished.
  struct work_item {
    signal_ref done;
    std::vector<signal_ref> awaited = {};
    argument_pool::lease arguments = {};
    kernel_name kernel = nullptr;
    bool is_copy = false;
  };

  packet_ring::turn take_turn();
  signal_ref mark(const packet_ring::turn& own, signal_ref also_awaited = nullptr);
  signal_ref copy_direct(const backend::transfer& what);
  template <typename Start> signal_ref try_copy(Start start);
  std::vector<signal_ref> unfinished_work(bool copies_only);
  void append(work_item item);
  void await(backend::ticket work);
  void retire_finished();
  void note_refusal(const work_item& launch, std::uint32_t thread_bytes);

  queue_resources& shared_;
  context& gpu_;
  std::shared_ptr<packet_ring> ring_;
  std::mutex mutex_;
  std::deque<work_item> in_flight_;           ///< From the ticket after finished_ to submitted_.
  std::map<backend::ticket, error> refusals_; ///< Each is thrown once.
  std::atomic<backend::ticket> submitted_ = 0;
  std::atomic<backend::ticket> finished_ = 0;
};

} // namespace hcamp::detail::hsa

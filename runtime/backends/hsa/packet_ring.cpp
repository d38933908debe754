#include "backends/hsa/packet_ring.h"

#include "error.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

namespace hcamp::detail::hsa {

packet_ring::packet_ring(context& gpu) : gpu_(gpu) {
  gpu.require_working();
  const auto on_error = [](hsa_status_t code, hsa_queue_t* ring, void* data) {
    static_cast<context*>(data)->lose_to_kernel(describe(code), ring);
  };
  // ROCr then finds scratch memory as kernels need it.
  constexpr std::uint32_t any_size = UINT32_MAX;
  gpu.check(driver().queue_create(gpu.agent, gpu.ring_size, HSA_QUEUE_TYPE_MULTI, on_error, &gpu,
                                  any_size, any_size, &ring_),
            "create a queue");
  // This must precede the first packet. If it fails, so does reading a time.
  driver().amd_profiling_set_profiler_enabled(ring_, 1);
}

packet_ring::~packet_ring() {
  if (!gpu_.is_lost())
    driver().queue_destroy(ring_);
}

packet_ring::turn packet_ring::take_turn() {
  turn own(mutex_);
  if (borrower_ == std::this_thread::get_id())
    throw error(HCAMP_INVALID_ARGUMENT, "this thread holds the HSA queue of a view of \"",
                gpu_.path, "\". Call release_locked_hsa_queue() before giving the view more work.");
  is_back_.wait(own, [this] { return borrower_ == std::thread::id(); });
  return own;
}

void packet_ring::lend(const turn& /*own*/) { borrower_ = std::this_thread::get_id(); }

packet_ring::turn packet_ring::take_back() {
  turn own(mutex_);
  if (std::exchange(borrower_, {}) == std::thread::id())
    throw error(HCAMP_INVALID_ARGUMENT, "the view's HSA queue is not locked.");
  is_back_.notify_all();
  return own;
}

void packet_ring::dispatch(const turn& /*own*/, hsa_kernel_dispatch_packet_t packet) {
  publish(HSA_PACKET_TYPE_KERNEL_DISPATCH, packet.setup, &packet);
}

void packet_ring::barrier(const turn& /*own*/, std::span<const signal_ref> awaited,
                          hsa_signal_t done) {
  hsa_barrier_and_packet_t packet{};
  std::ranges::transform(awaited, packet.dep_signal, [](const signal_ref& each) { return *each; });
  packet.completion_signal = done;
  publish(HSA_PACKET_TYPE_BARRIER_AND, 0, &packet);
}

void packet_ring::publish(hsa_packet_type_t type, std::uint16_t setup, const void* packet) {
  const std::uint64_t index = driver().queue_add_write_index_scacq_screl(ring_, 1);
  while (index - driver().queue_load_read_index_scacquire(ring_) >= ring_->size) {
    gpu_.require_working();
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  constexpr std::size_t packet_words = sizeof(hsa_kernel_dispatch_packet_t) / sizeof(std::uint32_t);
  std::uint32_t* const slot =
      static_cast<std::uint32_t*>(ring_->base_address) + index % ring_->size * packet_words;
  std::memcpy(slot + 1, static_cast<const std::uint32_t*>(packet) + 1,
              (packet_words - 1) * sizeof *slot);
  const std::uint32_t header = type << HSA_PACKET_HEADER_TYPE | 1 << HSA_PACKET_HEADER_BARRIER |
                               HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                               HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
  // The GPU may take the packet as soon as it has a type, without waiting for the doorbell.
  std::atomic_ref(*slot).store(header | std::uint32_t{setup} << 16, std::memory_order_release);
  driver().signal_store_screlease(ring_->doorbell_signal, static_cast<hsa_signal_value_t>(index));
}

std::shared_ptr<packet_ring> ring_pool::take() {
  constexpr std::size_t most_rings = 16;
  const std::lock_guard lock(mutex_);
  std::erase_if(rings_, std::mem_fn(&std::weak_ptr<packet_ring>::expired));
  if (rings_.size() >= most_rings)
    if (auto shared =
            std::ranges::min(rings_, {}, [](const auto& ring) { return ring.use_count(); }).lock())
      return shared;
  auto made = std::make_shared<packet_ring>(gpu_);
  rings_.push_back(made);
  return made;
}

} // namespace hcamp::detail::hsa

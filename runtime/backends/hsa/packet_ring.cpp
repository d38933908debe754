#include "backends/hsa/packet_ring.h"

#include "support/error.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

namespace hcamp::detail::hsa {
namespace {

hsa_packet_type_t type_of(const hsa_kernel_dispatch_packet_t& packet) {
  return static_cast<hsa_packet_type_t>(packet.header >> HSA_PACKET_HEADER_TYPE &
                                        ((1 << HSA_PACKET_HEADER_WIDTH_TYPE) - 1));
}

/// Of a ring that has stopped. Its read index may lag behind packets that have finished.
std::vector<hsa_kernel_dispatch_packet_t> from_first_unfinished_kernel(const hsa_queue_t& ring) {
  const std::uint64_t begin = driver().queue_load_read_index_scacquire(&ring);
  const std::uint64_t end =
      std::min(begin + ring.size, driver().queue_add_write_index_scacq_screl(&ring, 0));
  std::vector<hsa_kernel_dispatch_packet_t> packets;
  for (std::uint64_t index = begin; index < end; ++index) {
    const auto& packet =
        static_cast<hsa_kernel_dispatch_packet_t*>(ring.base_address)[index % ring.size];
    if (packets.empty() ? type_of(packet) == HSA_PACKET_TYPE_KERNEL_DISPATCH &&
                              packet.private_segment_size != 0 &&
                              driver().signal_load_scacquire(packet.completion_signal) != 0
                        : type_of(packet) != HSA_PACKET_TYPE_INVALID)
      packets.push_back(packet);
  }
  return packets;
}

} // namespace

packet_ring::packet_ring(context& gpu) : gpu_(gpu) { create(); }

void packet_ring::create() {
  gpu_.require_working();
  const auto on_error = [](hsa_status_t code, hsa_queue_t* ring, void* self) {
    static_cast<packet_ring*>(self)->on_error(code, ring);
  };
  // ROCr then finds scratch memory as kernels need it.
  constexpr std::uint32_t any_size = UINT32_MAX;
  hsa_queue_t* made = nullptr;
  gpu_.check(driver().queue_create(gpu_.agent, gpu_.ring_size, HSA_QUEUE_TYPE_MULTI, on_error, this,
                                   any_size, any_size, &made),
             "create a queue");
  // This must precede the first packet. If it fails, so does reading a time.
  driver().amd_profiling_set_profiler_enabled(made, 1);
  ring_ = made;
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

void packet_ring::lend(const turn& /*own*/) {
  borrower_ = std::this_thread::get_id();
  was_lent_ = true;
  replace_if_stopped();
}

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

void packet_ring::mask_units(std::span<const std::uint32_t> mask) {
  const turn own(mutex_);
  mask_.assign(mask.begin(), mask.end());
  apply_mask();
}

void packet_ring::apply_mask() {
  const hsa_status_t code = driver().amd_queue_cu_set_mask(ring_, mask_.size() * 32, mask_.data());
  // HSA_CU_MASK, in the environment, has taken some of the units away.
  if (static_cast<int>(code) != HSA_STATUS_CU_MASK_REDUCED)
    gpu_.check(code, "choose compute units");
}

/// On ROCr's thread, which cannot destroy a queue.
void packet_ring::on_error(hsa_status_t code, const hsa_queue_t* ring) {
  if (code != HSA_STATUS_ERROR_OUT_OF_RESOURCES)
    return gpu_.lose_to_kernel(describe(code), ring);
  if (was_lent_)
    return gpu_.lose_to_kernel(
        "there is no room for the local variables", ring,
        "Make them smaller, or free some of the GPU's memory. The view's HSA queue has stopped, "
        "and cannot be replaced since the program has had it.");
  is_stopped_ = true;
  std::thread([stopped = weak_from_this()] {
    if (const std::shared_ptr<packet_ring> self = stopped.lock()) {
      const turn own(self->mutex_);
      self->replace_if_stopped();
    }
  }).detach();
}

bool packet_ring::replace_if_stopped() {
  if (!is_stopped_.exchange(false))
    return false;
  hsa_queue_t* const old = ring_;
  const std::vector<hsa_kernel_dispatch_packet_t> left = from_first_unfinished_kernel(*old);
  try {
    if (left.empty())
      throw error(HCAMP_FAILED, "no kernel is to blame.");
    create();
    driver().queue_destroy(old);
    if (!mask_.empty())
      apply_mask();
    {
      const std::lock_guard lock(refusals_mutex_);
      refusals_[left[0].completion_signal.handle] = left[0].private_segment_size;
    }
    hsa_barrier_and_packet_t stand_in{};
    stand_in.completion_signal = left[0].completion_signal;
    publish(HSA_PACKET_TYPE_BARRIER_AND, 0, &stand_in);
    for (const hsa_kernel_dispatch_packet_t& packet : std::span(left).subspan(1))
      publish(type_of(packet), packet.setup, &packet);
  } catch (const error& failure) {
    gpu_.lose(concat("a queue has run out of resources, and ", failure.what()));
  }
  return true;
}

std::optional<std::uint32_t> packet_ring::take_refusal(hsa_signal_t done) {
  const std::lock_guard lock(refusals_mutex_);
  const auto refusal = refusals_.extract(done.handle);
  return refusal ? std::optional(refusal.mapped()) : std::nullopt;
}

void packet_ring::publish(hsa_packet_type_t type, std::uint16_t setup, const void* packet) {
  hsa_queue_t* const ring = ring_;
  const std::uint64_t index = driver().queue_add_write_index_scacq_screl(ring, 1);
  while (index - driver().queue_load_read_index_scacquire(ring) >= ring->size) {
    gpu_.require_working();
    if (replace_if_stopped())
      return publish(type, setup, packet);
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  constexpr std::size_t packet_words = sizeof(hsa_kernel_dispatch_packet_t) / sizeof(std::uint32_t);
  std::uint32_t* const slot =
      static_cast<std::uint32_t*>(ring->base_address) + index % ring->size * packet_words;
  std::memcpy(slot + 1, static_cast<const std::uint32_t*>(packet) + 1,
              (packet_words - 1) * sizeof *slot);
  const std::uint32_t header = type << HSA_PACKET_HEADER_TYPE | 1 << HSA_PACKET_HEADER_BARRIER |
                               HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                               HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
  // The GPU may take the packet as soon as it has a type, without waiting for the doorbell.
  std::atomic_ref(*slot).store(header | std::uint32_t{setup} << 16, std::memory_order_release);
  driver().signal_store_screlease(ring->doorbell_signal, static_cast<hsa_signal_value_t>(index));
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

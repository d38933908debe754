/// \file
/// Signals, rings and doorbells.
#include "state.h"

#include <algorithm>

namespace fake {
namespace {

std::list<queue>::iterator queue_of(const hsa_queue_t* shown) {
  const auto found =
      std::ranges::find_if(state().queues, [&](const queue& each) { return &each.shown == shown; });
  require(found != state().queues.end(), "a handle is dead or foreign");
  return found;
}

void ring_doorbell(queue& ring, std::uint64_t index) {
  take_packets(ring);
  require(index + 1 >= ring.rung, "a doorbell goes backwards");
  require(index < ring.taken, "a doorbell names a packet that is not published");
  ring.rung = index + 1;
}

} // namespace
} // namespace fake

using namespace fake;

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t /*count*/,
                               const hsa_agent_t* /*consumers*/, hsa_signal_t* made) {
  FAKE_CALL();
  // The driver has no more events than this for a process.
  require(state().signals.size() < 4096, "there are too many signals");
  state().signals[made->handle = new_handle()] = {value};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t handle) {
  FAKE_CALL();
  require(live(state().signals, handle.handle).uses == 0, "a signal is destroyed while in use");
  state().signals.erase(handle.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t handle) {
  const call entered(__func__);
  return live(state().signals, handle.handle).value;
}

void hsa_signal_store_screlease(hsa_signal_t handle, hsa_signal_value_t value) {
  const call entered(__func__);
  for (queue& ring : state().queues)
    if (ring.shown.doorbell_signal.handle == handle.handle)
      return ring_doorbell(ring, value);
  fake::signal& target = live(state().signals, handle.handle);
  require(!target.is_completion && (value == 0 || target.uses == 0),
          "a signal is reused while something waits for it");
  target.value = value;
  target.time = {};
  state().has_progress.notify_all();
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t handle, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compared, uint64_t ticks,
                                             hsa_wait_state_t /*hint*/) {
  call entered(__func__);
  fake::signal& awaited = live(state().signals, handle.handle);
  require(condition == HSA_SIGNAL_CONDITION_LT, "a wait would miss the signal of a failed copy");
  require(ticks <= ticks_per_second, "a wait would not end after a fault");
  // Every third wait ends early.
  if (state().counts[__func__] % 3 == 0)
    return awaited.value;
  ++awaited.uses;
  state().has_waiter.notify_one();
  state().has_progress.wait_for(
      entered.lock, std::chrono::nanoseconds(ticks * (1'000'000'000 / ticks_per_second)),
      [&] { return awaited.value < compared; });
  --awaited.uses;
  return awaited.value;
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t gpu, hsa_signal_t handle,
                                                 hsa_amd_profiling_dispatch_time_t* time) {
  FAKE_CALL();
  *time = live(state().signals, handle.handle).time;
  require(agent_of(gpu).is_gpu() && time->end != 0, "a time is read of a packet that has none");
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_create(hsa_agent_t gpu, uint32_t size, hsa_queue_type32_t type,
                              void (*callback)(hsa_status_t, hsa_queue_t*, void*), void* data,
                              uint32_t /*private_bytes*/, uint32_t /*group_bytes*/,
                              hsa_queue_t** made) {
  FAKE_CALL();
  if (size != ring_slots || type != HSA_QUEUE_TYPE_MULTI || !agent_of(gpu).is_gpu())
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  // The hardware has about this many, and slows down badly beyond.
  if (std::ranges::count(state().queues, &agent_of(gpu), &queue::gpu) >= 24)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  queue& ring = state().queues.emplace_back();
  ring.shown.type = type;
  ring.shown.base_address = ring.ring.data();
  ring.shown.doorbell_signal = {new_handle()};
  ring.shown.size = size;
  ring.gpu = &agent_of(gpu);
  ring.on_error = callback;
  ring.data = data;
  fill_with_poison(ring.ring.data(), sizeof ring.ring);
  for (hsa_kernel_dispatch_packet_t& slot : ring.ring)
    slot.header = HSA_PACKET_TYPE_INVALID;
  *made = &ring.shown;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t* shown) {
  FAKE_CALL();
  const auto ring = queue_of(shown);
  if (ring->is_suspended)
    drop_packets(*ring);
  else
    require(ring->read_index == ring->write_index && !ring->is_busy,
            "a queue is destroyed with packets in it");
  state().queues.erase(ring);
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_scacq_screl(const hsa_queue_t* shown, uint64_t count) {
  const call entered(__func__);
  return (queue_of(shown)->write_index += count) - count;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* shown) {
  const call entered(__func__);
  return queue_of(shown)->read_index;
}

hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t* shown, int enable) {
  FAKE_CALL();
  queue_of(shown)->is_profiled = enable != 0;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_queue_cu_set_mask(const hsa_queue_t* shown, uint32_t bits,
                                       const uint32_t* mask) {
  FAKE_CALL();
  queue_of(shown);
  return bits == 64 && mask != nullptr ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

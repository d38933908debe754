#include "api/status.h"
#include "backends/hsa_access.h"
#include "devices/device_list.h"
#include "raw_memory/pointer_table.h"

using namespace hcamp::detail;

namespace {

backend::hsa_access& hsa_of(hcamp_device& device) {
  device.require_working();
  if (backend::hsa_access* const access = device.backend().hsa())
    return *access;
  throw error(HCAMP_UNSUPPORTED, "this call needs AMD's HSA runtime, which accelerator \"",
              device.info().path,
              "\" does not use. Use hc's own calls for memory, copies and launches instead.");
}

} // namespace

hcamp_status hcamp_hsa_find(hcamp_device* device, hcamp_hsa_object which, void** object) {
  return guarded([&] { *object = hsa_of(*device).find(which); });
}

hcamp_status hcamp_hsa_share(hcamp_device* device, const void* agents, size_t count) {
  return guarded([&] {
    backend::hsa_access& hsa = hsa_of(*device);
    for (const raw_block& block : pointer_table::instance().all())
      if (block.info.device == device && block.is_allocated() && !block.is_pinned())
        hsa.share(static_cast<std::byte*>(block.info.unaligned_address), agents, count);
  });
}

hcamp_status hcamp_hsa_lock_queue(hcamp_queue* queue, void** native) {
  return guarded([&] {
    backend::hsa_access& hsa = hsa_of(queue->device());
    *native = hsa.lock(queue->resolved()->flushed());
  });
}

hcamp_status hcamp_hsa_unlock_queue(hcamp_queue* queue) {
  return guarded([&] {
    backend::hsa_access& hsa = hsa_of(queue->device());
    hsa.unlock(queue->resolved()->started());
  });
}

hcamp_status hcamp_hsa_dispatch(hcamp_queue* queue, const void* packet, const void* arguments,
                                size_t argument_bytes, const char* name, hcamp_event** event) {
  return guarded([&] {
    backend::hsa_access& hsa = hsa_of(queue->device());
    milestone done = queue->resolved()->submit_directly(
        [&](backend::queue& target) {
          return hsa.dispatch(target, packet,
                              {static_cast<const std::byte*>(arguments), argument_bytes});
        },
        name != nullptr ? name : "dispatch_hsa_kernel");
    if (event != nullptr)
      *event = make_event(std::move(done));
  });
}

hcamp_status hcamp_hsa_mask_units(hcamp_queue* queue, const uint32_t* mask, size_t words) {
  return guarded([&] {
    backend::hsa_access& hsa = hsa_of(queue->device());
    hsa.mask_units(queue->resolved()->flushed(), {mask, words});
  });
}

hcamp_status hcamp_hsa_signal(hcamp_event* event, void** signal) {
  return guarded([&] {
    const milestone& work = event->when;
    const queue_ref queue =
        work.queue ? work.queue : devices().peek_default().default_queue(HCAMP_DIALECT_HC);
    backend::hsa_access& hsa = hsa_of(queue->device());
    const backend::ticket ticket = work.final_ticket();
    const std::lock_guard lock(event->signal_mutex);
    if (!event->signal)
      event->signal = hsa.signal_of(queue->started(), ticket);
    *signal = event->signal.get();
  });
}

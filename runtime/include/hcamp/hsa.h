/// \file
/// The runtime's C interface for the calls of hc that deal in objects of AMD's HSA runtime. Its
/// rules are those of runtime.h. On any other device, each gives HCAMP_UNSUPPORTED.
#pragma once

#include <hcamp/runtime.h>

#pragma GCC visibility push(default)
extern "C" {

/// The first is an hsa_agent_t, and each of the others an hsa_amd_memory_pool_t.
enum hcamp_hsa_object {
  HCAMP_HSA_AGENT = 1,
  HCAMP_HSA_DEVICE_POOL = 2,
  HCAMP_HSA_FINE_GRAINED_DEVICE_POOL = 3,
  HCAMP_HSA_SYSTEM_POOL = 4,
  HCAMP_HSA_FINE_GRAINED_SYSTEM_POOL = 5,
  HCAMP_HSA_KERNEL_ARGUMENT_POOL = 6
};

hcamp_status hcamp_hsa_find(hcamp_device* device, hcamp_hsa_object which, void** object);
/// Lets `count` hsa_agent_t use the memory that am_alloc has given on the device.
hcamp_status hcamp_hsa_share(hcamp_device* device, const void* agents, size_t count);
/// Gives the hsa_queue_t, with all earlier work in it. No more is added until it is unlocked.
hcamp_status hcamp_hsa_lock_queue(hcamp_queue* queue, void** native);
hcamp_status hcamp_hsa_unlock_queue(hcamp_queue* queue);
/// `packet` is an hsa_kernel_dispatch_packet_t. `name` and `event` may be null.
hcamp_status hcamp_hsa_dispatch(hcamp_queue* queue, const void* packet, const void* arguments,
                                size_t argument_bytes, const char* name, hcamp_event** event);
/// One bit for each compute unit, the lowest first.
hcamp_status hcamp_hsa_mask_units(hcamp_queue* queue, const uint32_t* mask, size_t words);
/// Gives an hsa_signal_t that is 0 once the work has finished, and lives as long as the event.
hcamp_status hcamp_hsa_signal(hcamp_event* event, void** signal);
}
#pragma GCC visibility pop

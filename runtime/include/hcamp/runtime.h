/// \file
/// The runtime library's C interface, for hcamp's own headers. Programs use amp.h or hc.hpp.
///
/// Every function is thread-safe and none throws. A structure that starts with its own size may
/// gain fields at its end; nothing else here changes between releases.
#pragma once

#include <hcamp/kernel_abi.h>

#include <stddef.h>

#pragma GCC visibility push(default)
extern "C" {

enum hcamp_status {
  HCAMP_OK = 0,
  HCAMP_FAILED = 1,
  HCAMP_INVALID_ARGUMENT = 2,
  HCAMP_INVALID_DOMAIN = 3,
  HCAMP_OUT_OF_MEMORY = 4,
  HCAMP_UNSUPPORTED = 5,
  HCAMP_DEVICE_LOST = 6
};

/// Describes the calling thread's last status other than HCAMP_OK.
const char* hcamp_last_error(void);

enum hcamp_dialect { HCAMP_DIALECT_AMP = 1, HCAMP_DIALECT_HC = 2 };

// Devices live as long as the process.

struct hcamp_device;

struct hcamp_device_info {
  uint32_t size;
  uint32_t version; ///< Major in the high 16 bits, minor in the low.
  const char* path;
  const char* description;
  uint64_t memory_bytes;
  uint32_t compute_units;
  uint32_t max_tile_bytes;
  uint8_t is_emulated;
  uint8_t runs_kernels;
  uint8_t shares_host_memory;
};

/// Gives null past the last device.
hcamp_status hcamp_device_at(size_t position, hcamp_device** device);
/// Why a back end or a device is absent, after its kind or path. Gives null past the last reason.
hcamp_status hcamp_device_absence_at(size_t position, const char** reason);
hcamp_status hcamp_device_find(const char* path, hcamp_device** device);
/// Gives the default device, which stays the default from then on. Finding "default" only looks.
hcamp_status hcamp_device_use_default(hcamp_device** device);
/// Has no effect, and clears `accepted`, once the default has been used.
hcamp_status hcamp_device_set_default(const char* path, int* accepted);
const hcamp_device_info* hcamp_device_get_info(const hcamp_device* device);

// Queues and events are counted references; a function that gives one has retained it.

struct hcamp_queue;
struct hcamp_event;

struct hcamp_queue_info {
  uint32_t size;
  uint32_t queuing_mode;
  uint32_t execute_order;
  uint32_t is_auto_selection;
  hcamp_device* device;
  uint32_t priority;
};

hcamp_status hcamp_queue_create(const hcamp_queue_info* info, hcamp_queue** queue);
/// C++ AMP has one default queue for each device; hc has one for each device and host thread.
hcamp_status hcamp_queue_default(hcamp_device* device, hcamp_dialect dialect, hcamp_queue** queue);
/// Another name for the default device's default queue. A launch on it is as one on no queue.
hcamp_status hcamp_queue_auto_selection(hcamp_dialect dialect, hcamp_queue** queue);
/// Gives up to `room` of the program's queues on the device, oldest first, and how many there are.
hcamp_status hcamp_queue_list(hcamp_device* device, hcamp_queue** queues, size_t room,
                              size_t* count);
int hcamp_queue_equal(hcamp_queue* a, hcamp_queue* b);
void hcamp_queue_retain(hcamp_queue* queue);
void hcamp_queue_release(hcamp_queue* queue);
const hcamp_queue_info* hcamp_queue_get_info(const hcamp_queue* queue);
/// Hands the device any launches that have been gathered. Does not wait.
hcamp_status hcamp_queue_flush(hcamp_queue* queue);
hcamp_status hcamp_queue_wait(hcamp_queue* queue);
hcamp_status hcamp_queue_mark(hcamp_queue* queue, hcamp_event** event);
/// A mark that also follows the given events, as does all later work on the queue. Does not wait.
hcamp_status hcamp_queue_follow(hcamp_queue* queue, hcamp_event* const* events, size_t count,
                                hcamp_event** event);
/// May count too much, but gives 0 exactly if all work has finished.
hcamp_status hcamp_queue_unfinished(hcamp_queue* queue, size_t* count);
/// Waits for the work on every queue, and for every callback.
hcamp_status hcamp_finish_all(void);

/// An event that has already happened.
hcamp_status hcamp_event_create_finished(hcamp_event** event);
void hcamp_event_retain(hcamp_event* event);
void hcamp_event_release(hcamp_event* event);
hcamp_status hcamp_event_wait(hcamp_event* event);
/// Waits up to `nanoseconds`. Work that has failed counts as finished.
int hcamp_event_wait_for(hcamp_event* event, int64_t nanoseconds);
/// Calls `callback` on another thread once the work has finished or failed. With no event, the
/// call keeps no order with others.
hcamp_status hcamp_event_then(hcamp_event* event, void (*callback)(void*), void* context);
/// For a callback that has thrown. The next wait, on any thread, fails with this message.
void hcamp_callback_failed(const char* message);
size_t hcamp_event_use_count(const hcamp_event* event);

/// Nanoseconds on the clock of hcamp_event_ticks.
uint64_t hcamp_ticks_now(void);
/// Work is timed from this call on.
void hcamp_ticks_enable(void);
/// Waits for the work. Gives zeros if it was not timed.
hcamp_status hcamp_event_ticks(hcamp_event* event, uint64_t* begin, uint64_t* end);

// A buffer is the data behind an array or a family of views.

/// The part of a buffer that inline code reads, always with atomic operations.
struct hcamp_buffer {
  uint64_t handles; ///< Starts at 1. Whoever takes it to 0 calls hcamp_buffer_destroy.
  char* host;
  /// A view whose own ticket is at least this may read, or write, `host` with no further call.
  uint64_t read_ticket;
  uint64_t write_ticket;
};

enum hcamp_source {
  HCAMP_SOURCE_NONE = 0,
  HCAMP_SOURCE_HOST_MEMORY = 1,
  HCAMP_SOURCE_NEW_ARRAY = 2,
  HCAMP_SOURCE_DEVICE_MEMORY = 3
};

struct hcamp_buffer_info {
  uint32_t size;
  uint32_t source;
  uint32_t dialect;
  uint32_t rank;
  const int32_t* extent;
  uint64_t element_bytes;
  void* memory;       ///< For the two sources that name memory.
  hcamp_queue* queue; ///< For an array: where it lives.
};

/// The elements of one view. Without a buffer, `offset` is the address of dense host memory.
struct hcamp_region {
  hcamp_buffer* buffer;
  uint64_t offset;
  uint64_t element_bytes;
  const int32_t* extent;
  const int32_t* source_extent;
  uint32_t rank;
};

enum hcamp_access { HCAMP_ACCESS_READ = 1, HCAMP_ACCESS_WRITE = 2 };

hcamp_status hcamp_buffer_create(const hcamp_buffer_info* info, hcamp_buffer** buffer);
/// Waits for work in flight and writes results back. An error surfaces at the next wait.
void hcamp_buffer_destroy(hcamp_buffer* buffer);
/// The queue of an array or, for host memory, of the `cpu` device.
hcamp_status hcamp_buffer_source_queue(hcamp_buffer* buffer, hcamp_queue** queue);

/// Makes host access legal for the region or, if `whole_buffer` is set, for all of its buffer.
hcamp_status hcamp_region_acquire(const hcamp_region* region, hcamp_access access, int whole_buffer,
                                  uint64_t* ticket);
/// Brings the region up to date on the queue's device or, with no queue, in its source.
hcamp_status hcamp_region_synchronize(const hcamp_region* region, hcamp_queue* queue,
                                      hcamp_access access);
/// As hcamp_region_synchronize, but waits neither for kernels nor for copies.
hcamp_status hcamp_region_synchronize_async(const hcamp_region* region, hcamp_queue* queue,
                                            hcamp_access access, hcamp_event** event);
/// Where work on the regions should run: on the queue of the first array, or else on a device that
/// holds one of them in its own memory, or else on the default device.
hcamp_status hcamp_region_queue(const hcamp_region* regions, size_t count, hcamp_dialect dialect,
                                hcamp_queue** queue);
hcamp_status hcamp_region_refresh(const hcamp_region* region);
hcamp_status hcamp_region_discard(const hcamp_region* region);
hcamp_status hcamp_region_device_address(const hcamp_region* region, void** address);
/// For a copy that the caller can make itself: makes host access legal, and gives the first
/// element. Gives null unless the region is dense, lives in host memory and is apart from `other`.
hcamp_status hcamp_region_in_place(const hcamp_region* region, hcamp_access access,
                                   const void* other, void** address);
/// Returns when the copy is complete, unless an event is asked for.
hcamp_status hcamp_region_copy(const hcamp_region* from, const hcamp_region* to,
                               hcamp_event** event);

// Raw memory.

hcamp_status hcamp_memory_allocate(hcamp_device* device, size_t bytes, int in_host_memory,
                                   void** memory);
/// Waits for the work that might still use the memory.
hcamp_status hcamp_memory_free(void* memory);
/// Returns when the copy is complete, unless an event is asked for.
hcamp_status hcamp_memory_copy(hcamp_queue* queue, const void* from, void* to, size_t bytes,
                               hcamp_event** event);

// Launches.

struct hcamp_launch_info {
  uint32_t size;
  uint32_t dialect;
  const hcamp_kernel* kernel;
  const void* object;
  hcamp_queue* queue; ///< If null, the captured arrays or the default device decide.
  const int32_t* extent;
  const int32_t* tile; ///< Null for an untiled launch.
  uint32_t rank;
  uint32_t dynamic_tile_bytes;
};

/// `event` may be null. hc's launch over an empty domain does nothing and gives no event.
hcamp_status hcamp_launch(const hcamp_launch_info* info, hcamp_event** event);
}
#pragma GCC visibility pop

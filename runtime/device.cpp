#include "device.h"

#include "error.h"

using namespace hcamp::detail;

hcamp_device::hcamp_device(std::unique_ptr<backend::device> implementation, std::size_t position)
    : backend_(std::move(implementation)), position_(position) {
  const backend::properties& properties = backend_->describe();
  info_ = {.size = sizeof info_,
           .version = properties.version,
           .path = properties.path.c_str(),
           .description = properties.description.c_str(),
           .memory_bytes = properties.memory_bytes,
           .compute_units = properties.compute_units,
           .max_tile_bytes = properties.max_tile_bytes,
           .is_emulated = properties.is_emulated,
           .runs_kernels = properties.runs_kernels,
           .shares_host_memory = properties.shares_host_memory};
  // A key, not a thread_local: the main thread's queue must outlive static destructors.
  pthread_key_create(&thread_queue_,
                     [](void* queue) { static_cast<hcamp_queue*>(queue)->release(); });
}

std::byte* hcamp_device::allocate(std::size_t bytes) {
  if (std::byte* const memory = backend_->allocate(bytes))
    return memory;
  throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes on accelerator \"",
              info_.path, "\": it is out of memory. Free other arrays, or work in smaller pieces.");
}

void hcamp_device::deallocate(std::byte* memory) noexcept {
  if (!is_retired())
    backend_->deallocate(memory);
}

void hcamp_device::copy(std::span<const backend::transfer> transfers) {
  std::call_once(has_transfer_queue_, [this] { transfer_queue_ = make_queue(); });
  transfer_queue_->copy(transfers).wait();
}

queue_ref hcamp_device::make_queue() {
  constexpr std::uint32_t queuing_mode_automatic = 1;
  return hcamp_queue::create({.size = sizeof(hcamp_queue_info),
                              .queuing_mode = queuing_mode_automatic,
                              .execute_order = 0,
                              .is_auto_selection = 0,
                              .device = this});
}

queue_ref hcamp_device::default_queue(hcamp_dialect dialect) {
  if (dialect == HCAMP_DIALECT_HC) {
    if (pthread_getspecific(thread_queue_) == nullptr)
      pthread_setspecific(thread_queue_, make_queue().detach());
    return static_cast<hcamp_queue*>(pthread_getspecific(thread_queue_));
  }
  std::call_once(has_default_queue_, [this] { default_queue_ = make_queue(); });
  return default_queue_;
}

void hcamp_device::drain() {
  // A queue leaves the set, under this lock, before it is destroyed.
  const std::lock_guard lock(queues_mutex_);
  for (hcamp_queue* queue : queues_)
    queue->wait();
}

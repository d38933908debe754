#include "devices/device.h"

#include "support/error.h"

#include <algorithm>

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
  require_working();
  do {
    if (std::byte* const memory = backend_->allocate(bytes))
      return memory;
  } while (reclaim_spares());
  throw error(HCAMP_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes on accelerator \"",
              info_.path, "\": it is out of memory. Free other arrays, or work in smaller pieces.");
}

void hcamp_device::deallocate(std::byte* memory) noexcept {
  if (!is_retired())
    backend_->deallocate(memory);
}

bool hcamp_device::reclaim_spares() {
  return std::ranges::count_if(
             queues(), [](const queue_ref& queue) { return queue->spares().await_all(); }) != 0;
}

void hcamp_device::copy(std::span<const backend::transfer> transfers) {
  std::call_once(has_transfer_queue_,
                 [this] { transfer_queue_ = make_queue(hcamp_queue::role::for_runtime); });
  transfer_queue_->copy(transfers).wait();
}

hcamp_queue_info hcamp_device::default_queue_info() {
  constexpr std::uint32_t priority_normal = 1;
  return {.size = sizeof(hcamp_queue_info),
          .queuing_mode = queuing_mode_automatic,
          .execute_order = 0,
          .is_auto_selection = 0,
          .device = this,
          .priority = priority_normal};
}

queue_ref hcamp_device::make_queue(hcamp_queue::role use) {
  return hcamp_queue::create(default_queue_info(), use);
}

queue_ref hcamp_device::default_queue(hcamp_dialect dialect) {
  if (dialect == HCAMP_DIALECT_HC) {
    if (pthread_getspecific(thread_queue_) == nullptr)
      pthread_setspecific(thread_queue_, make_queue(hcamp_queue::role::for_program).detach());
    return static_cast<hcamp_queue*>(pthread_getspecific(thread_queue_));
  }
  std::call_once(has_default_queue_,
                 [this] { shared_default_ = make_queue(hcamp_queue::role::for_program).detach(); });
  return shared_default_.load();
}

boost::container::small_vector<queue_ref, 32> hcamp_device::queues() {
  boost::container::small_vector<queue_ref, 32> alive;
  const std::lock_guard lock(queues_mutex_);
  alive.reserve(queues_.size());
  for (hcamp_queue* queue : queues_)
    if (queue_ref kept = queue->retain_if_alive())
      alive.push_back(std::move(kept));
  return alive;
}

void hcamp_device::drain() noexcept {
  if (is_retired())
    return;
  // Not under the lock, which a backlog's thread may need.
  for (const queue_ref& queue : queues())
    queue->mark().outcome();
  const std::lock_guard lock(queues_mutex_);
  for (hcamp_queue* queue : queues_)
    if (queue->use_count() == 0)
      queue->quiesce();
}

bool hcamp_device::finishes_by(std::chrono::steady_clock::time_point deadline) {
  return is_retired() || std::ranges::all_of(queues(), [&](const queue_ref& queue) {
           return queue->mark().wait_for(deadline - std::chrono::steady_clock::now());
         });
}

bool hcamp_device::can_fork() {
  // A GPU stays with the parent, and so does its work.
  return std::ranges::all_of(queues(), [&](const queue_ref& queue) {
    return is_gpu() ? queue->backlog_.size() == 0 : queue->unfinished_count() == 0;
  });
}

void hcamp_device::throw_retired() const {
  throw error(HCAMP_DEVICE_LOST, "accelerator \"", info_.path, "\" and the data on it ",
              state_ == state::abandoned
                  ? "stayed with the parent of this forked process. Use \"simd\" here, or fork "
                    "before the first use of an accelerator."
                  : "are gone, because the program is exiting.");
}

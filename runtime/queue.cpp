#include "queue.h"

#include "device.h"
#include "device_list.h"
#include "error.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <thread>
#include <utility>

using namespace hcamp::detail;

namespace {

/// Counts the threads that are serving callbacks.
class callback_threads {
public:
  /// Programs expect a callback to run even if main returns first.
  callback_threads() { std::atexit(finish_callbacks); }

  template <typename Body> void start(Body body) {
    const std::lock_guard lock(mutex_);
    std::thread([this, body = std::move(body)]() mutable {
      is_callback_thread = true;
      body();
      const std::lock_guard finished(mutex_);
      --running_;
      changed_.notify_all();
    }).detach();
    ++running_;
  }

  void wait_for_all() {
    // A callback that exits the program would wait for itself.
    if (is_callback_thread)
      return;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return running_ == 0; });
  }

private:
  static inline thread_local bool is_callback_thread = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  unsigned running_ = 0;
};

} // namespace

void hcamp::detail::finish_callbacks() { immortal<callback_threads>().wait_for_all(); }

void milestone::wait() const {
  if (ticket != 0 && !queue->device().is_retired())
    queue->started().wait(ticket);
}

bool milestone::wait_for(std::chrono::nanoseconds limit) const noexcept {
  using std::chrono::steady_clock;
  const steady_clock::time_point start = steady_clock::now();
  try {
    while (ticket != 0 && !queue->device().is_retired() && !queue->started().has_finished(ticket)) {
      const std::chrono::nanoseconds waited = steady_clock::now() - start;
      if (waited >= limit)
        return false;
      constexpr std::chrono::nanoseconds longest_nap = std::chrono::milliseconds(1);
      std::this_thread::sleep_for(std::min({waited / 8, limit - waited, longest_nap}));
    }
  } catch (const error&) {
    return true; // wait() reports it.
  }
  return true;
}

void milestone::then(std::function<void()> callback) const {
  auto& threads = immortal<callback_threads>();
  if (!queue)
    return threads.start(std::move(callback));
  const std::lock_guard lock(queue->mutex_);
  if (queue->callbacks_.empty())
    threads.start([served = queue]() mutable { std::exchange(served, nullptr)->run_callbacks(); });
  queue->callbacks_.push_back({ticket, std::move(callback)});
}

void hcamp_queue::run_callbacks() {
  std::unique_lock lock(mutex_);
  for (; !callbacks_.empty(); callbacks_.pop_front()) {
    const pending_callback next = std::move(callbacks_.front());
    lock.unlock();
    deferring_errors([&] { milestone{this, next.after}.wait(); });
    next.run();
    lock.lock();
  }
}

queue_ref hcamp_queue::create(const hcamp_queue_info& info) {
  queue_ref queue(new hcamp_queue(info));
  const std::lock_guard lock(info.device->queues_mutex_);
  info.device->queues_.insert(queue.get());
  return queue;
}

hcamp_queue::~hcamp_queue() {
  deferring_errors([this] { wait(); });
  {
    const std::lock_guard lock(device().queues_mutex_);
    device().queues_.erase(this);
  }
  if (!device().is_retired())
    delete backend_.load();
}

backend::queue& hcamp_queue::started() {
  if (backend::queue* const existing = backend_.load(std::memory_order_acquire))
    return *existing;
  const std::lock_guard lock(mutex_);
  if (backend_.load(std::memory_order_relaxed) == nullptr)
    backend_.store(device().backend().make_queue().release(), std::memory_order_release);
  return *backend_.load(std::memory_order_relaxed);
}

queue_ref hcamp_queue::working_queue() {
  return device().is_retired() ? devices().simd().default_queue(HCAMP_DIALECT_AMP) : this;
}

milestone hcamp_queue::launch(backend::kernel& code, std::span<std::byte> arguments,
                              std::size_t grid_offset) {
  return {this, started().launch(code, arguments, grid_offset)};
}

milestone hcamp_queue::copy(std::span<const backend::transfer> transfers) {
  milestone done{this};
  for (const backend::transfer& part : transfers)
    done.ticket = started().copy(part);
  return done;
}

milestone hcamp_queue::mark() {
  backend::queue* const existing = backend_.load(std::memory_order_acquire);
  return {this, existing != nullptr ? existing->last_submitted() : 0};
}

void hcamp_queue::wait() {
  backend::queue* const existing = backend_.load(std::memory_order_acquire);
  if (existing != nullptr && !device().is_retired())
    existing->wait(existing->last_submitted());
}

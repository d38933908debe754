#include "devices/callbacks.h"

#include "devices/queue.h"
#include "process/exit.h"
#include "process/fork.h"
#include "process/interruption.h"
#include "process/shared_state.h"
#include "support/error.h"
#include "support/threads.h"

#include <condition_variable>
#include <cstdio>
#include <future>
#include <unordered_map>

namespace hcamp::detail {
namespace {

/// How long a callback holds up the next one of its queue.
constexpr std::chrono::milliseconds callback_turn{50};
/// How long the program waits for a callback before it says so.
constexpr std::chrono::seconds silent_wait{10};

thread_local bool is_in_callback = false;

class callback_service final : public life_cycle {
public:
  callback_service() { finish_callbacks_at_exit(); }

  /// The callbacks so far are the parent's.
  in_child enter_child() noexcept override { return in_child::starts_anew; }

  void add(milestone work, std::function<void()> callback) {
    const hcamp_queue* const key = work.queue.get();
    const std::lock_guard lock(mutex_);
    if (!lanes_.contains(key))
      start_thread([this, key] { serve(key); });
    lanes_[key].push_back({std::move(work), std::move(callback)});
    ++unfinished_;
  }

  void finish_callbacks() noexcept override {
    if (is_in_callback)
      return;
    const auto is_done = [this] { return unfinished_ == 0; };
    std::unique_lock lock(mutex_);
    // A callback may need what the interrupted code holds.
    if (exits_from_handler()) {
      has_given_up_ = has_given_up_ || !finished_.wait_for(lock, exit_patience, is_done);
      return;
    }
    if (finished_.wait_for(lock, silent_wait, is_done))
      return;
    std::fputs("hcamp: still waiting for a callback of completion_future::then to return.\n",
               stderr);
    finished_.wait(lock, is_done);
  }

private:
  struct entry {
    milestone work;
    std::function<void()> callback;
  };

  void serve(const hcamp_queue* key) {
    while (const std::function<void()> callback = next_ready(key)) {
      try {
        std::packaged_task<void()> task([this, callback] { run(callback); });
        const std::future<void> returned = task.get_future();
        start_thread(std::move(task));
        returned.wait_for(callback_turn);
      } catch (const std::exception&) {
        run(callback); // No thread could be had.
      }
    }
  }

  /// Waits for the work of the lane's first entry. Closes the lane if it is empty.
  std::function<void()> next_ready(const hcamp_queue* key) {
    const fork_guard inside;
    std::unique_lock lock(mutex_);
    std::deque<entry>& lane = lanes_[key];
    if (lane.empty()) {
      lanes_.erase(key);
      return nullptr;
    }
    entry next = std::move(lane.front());
    lane.pop_front();
    lock.unlock();
    next.work.outcome();
    return std::move(next.callback);
  }

  void run(const std::function<void()>& callback) {
    is_in_callback = true;
    callback();
    const fork_guard inside;
    const std::lock_guard lock(mutex_);
    if (--unfinished_ == 0)
      finished_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable finished_;
  std::unordered_map<const hcamp_queue*, std::deque<entry>> lanes_; ///< A thread serves each.
  std::size_t unfinished_ = 0;
  bool has_given_up_ = false;
};

} // namespace

void call_after(milestone work, std::function<void()> callback) {
  shared<callback_service>().add(std::move(work), std::move(callback));
}

void finish_callbacks() noexcept { life_cycle::each(&life_cycle::finish_callbacks); }

} // namespace hcamp::detail

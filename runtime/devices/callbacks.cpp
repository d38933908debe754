#include "devices/callbacks.h"

#include "devices/queue.h"
#include "process/exit.h"
#include "process/fork.h"
#include "process/interruption.h"
#include "process/shared_state.h"
#include "support/error.h"
#include "support/threads.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <unordered_map>
#include <utility>

namespace hcamp::detail {
namespace {

/// How long a callback holds up the next one of its queue.
constexpr std::chrono::milliseconds callback_turn{50};
/// How long a thread waits for another callback before it ends.
constexpr std::chrono::milliseconds callback_threads_patience{100};
/// How long the program waits for a callback before it says so.
constexpr std::chrono::seconds silent_wait{10};

thread_local bool is_in_callback = false;

class callback_service final : public life_cycle {
public:
  callback_service() { finish_callbacks_at_exit(); }

  /// The callbacks so far are the parent's.
  in_child enter_child() noexcept override { return in_child::starts_anew; }

  void add(milestone work, std::function<void()> callback) {
    const void* const key = work.queue.get();
    add(key, 1, {std::move(work), std::move(callback)});
  }

  void add_task(std::function<void()> task) { add(this, core_count(), {{}, std::move(task)}); }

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

  using clock = std::chrono::steady_clock;

  /// While it has entries, one of its threads is idle, and can take over when a turn runs out.
  struct lane {
    explicit lane(std::size_t width) : turn_ends(width) {}

    std::deque<entry> entries;
    std::vector<clock::time_point> turn_ends; ///< One for each callback that may run at a time.
    std::condition_variable has_changed;
    unsigned threads = 0;
    unsigned idle_threads = 0;
  };

  void add(const void* key, std::size_t width, entry next) {
    const std::lock_guard lock(mutex_);
    lane& own = lanes_.try_emplace(key, width).first->second;
    rouse_thread(key, own);
    own.entries.push_back(std::move(next));
    ++unfinished_;
  }

  /// Throws only if the lane has no thread at all.
  void rouse_thread(const void* key, lane& own) {
    if (own.idle_threads != 0)
      return own.has_changed.notify_one();
    try {
      start_thread([this, key, &own] { serve(key, own); });
      ++own.threads;
      ++own.idle_threads;
    } catch (const std::exception&) {
      if (own.threads == 0)
        throw;
    }
  }

  void serve(const void* key, lane& own) {
    is_in_callback = true;
    std::unique_lock lock(mutex_);
    while (clock::time_point* const turn_end = await_turn(own, lock)) {
      --own.idle_threads;
      entry next = std::move(own.entries.front());
      own.entries.pop_front();
      *turn_end = clock::time_point::max();
      lock.unlock();
      finish(std::move(next.work));
      lock.lock();
      const clock::time_point own_end = *turn_end = clock::now() + callback_turn;
      if (!own.entries.empty())
        rouse_thread(key, own);
      lock.unlock();
      next.callback();
      lock.lock();
      if (*turn_end == own_end)
        *turn_end = {};
      ++own.idle_threads;
      if (--unfinished_ == 0)
        finished_.notify_all();
    }
    --own.idle_threads;
    if (--own.threads == 0)
      lanes_.erase(key);
  }

  /// Gives null if no entry has come for a while.
  static clock::time_point* await_turn(lane& own, std::unique_lock<std::mutex>& lock) {
    while (own.has_changed.wait_for(lock, callback_threads_patience,
                                    [&] { return !own.entries.empty(); })) {
      clock::time_point& earliest = *std::ranges::min_element(own.turn_ends);
      const clock::time_point now = clock::now();
      if (earliest <= now)
        return &earliest;
      own.has_changed.wait_until(lock, std::min(earliest, now + callback_turn));
    }
    return nullptr;
  }

  /// The work may be all that keeps its queue alive.
  static void finish(milestone&& work) {
    const fork_guard inside;
    std::exchange(work, {}).outcome();
  }

  std::mutex mutex_;
  std::condition_variable finished_;
  std::unordered_map<const void*, lane> lanes_; ///< By queue. Tasks have one of their own.
  std::size_t unfinished_ = 0;
  bool has_given_up_ = false;
};

} // namespace

void call_after(milestone work, std::function<void()> callback) {
  shared<callback_service>().add(std::move(work), std::move(callback));
}

void start_task(std::function<void()> task) {
  shared<callback_service>().add_task(std::move(task));
}

void finish_callbacks() noexcept { life_cycle::each(&life_cycle::finish_callbacks); }

} // namespace hcamp::detail

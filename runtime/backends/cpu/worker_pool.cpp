#include "backends/cpu/worker_pool.h"

#include "error.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <immintrin.h>
#include <sched.h>

namespace hcamp::detail::cpu {
namespace {

/// Waking a sleeping thread costs tens of microseconds, so an idle one first spins this long.
constexpr std::chrono::microseconds spin_time{300};

/// For sections of a few instructions, where sleeping on contention would dwarf a launch.
class spin_lock {
public:
  void lock() noexcept {
    for (unsigned tries = 1; held_.exchange(true, std::memory_order_acquire);)
      while (held_.load(std::memory_order_relaxed)) {
        _mm_pause();
        if (++tries % 128 == 0)
          std::this_thread::yield();
      }
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

private:
  std::atomic<bool> held_ = false;
};

/// Where threads wait for a condition on atomics: spinning first, then asleep.
class waiting_room {
public:
  template <typename Condition> void wait_until(Condition holds) {
    std::chrono::steady_clock::time_point deadline;
    for (unsigned spins = 1; !holds(); ++spins) {
      _mm_pause();
      if (spins % 128 != 0)
        continue;
      const auto now = std::chrono::steady_clock::now();
      if (spins == 128)
        deadline = now + spin_time;
      if (now >= deadline)
        return sleep_until(holds);
      std::this_thread::yield();
    }
  }

  /// Call after a sequentially consistent store that may make a condition hold.
  void notify() {
    if (sleepers_.load() == 0)
      return;
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

private:
  template <typename Condition> void sleep_until(Condition holds) {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, holds);
    --sleepers_;
  }

  std::atomic<unsigned> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

} // namespace

class worker_pool {
public:
  worker_pool() {
    // Under a limit on threads, those that could be had do the work.
    ignoring_errors([this] {
      for (unsigned seat = 1; seat < std::max(2U, core_count()); ++seat) {
        std::thread([this, seat] { work_forever(seat); }).detach();
        has_workers_ = true;
      }
    });
  }

  backend::ticket submit(job_stream& stream, job& work) {
    work.next_in_stream_ = nullptr;
    std::unique_lock lock(lock_);
    const backend::ticket ticket = stream.submitted_.load(std::memory_order_relaxed) + 1;
    stream.submitted_.store(ticket, std::memory_order_release);
    const bool was_idle = stream.first_ == nullptr;
    (was_idle ? stream.first_ : stream.last_->next_in_stream_) = &work;
    stream.last_ = &work;
    if (was_idle) {
      open(stream);
      lock.unlock();
      idle_workers_.notify();
    }
    if (!has_workers_) {
      if (lock.owns_lock())
        lock.unlock();
      wait(stream, ticket);
    }
    return ticket;
  }

  void wait(job_stream& stream, backend::ticket work) {
    const auto has_finished = [&] { return stream.finished_.load() >= work; };
    while (!has_finished()) {
      waiters_.wait_until([&] { return has_finished() || stream.is_open_.load(); });
      std::unique_lock lock(lock_);
      if (!has_finished() && stream.is_open_.load(std::memory_order_relaxed))
        take_part(stream, 0, lock);
    }
  }

  /// Returns once the thread that finished a stream's last job no longer touches the stream.
  void let_go() { const std::lock_guard lock(lock_); }

private:
  [[noreturn]] void work_forever(unsigned seat) {
    for (;;) {
      idle_workers_.wait_until([this] { return has_open_stream_.load(); });
      std::unique_lock lock(lock_);
      if (first_open_ != nullptr)
        take_part(*first_open_, seat, lock);
    }
  }

  /// Runs chunks of the stream's first job. The last participant to leave finishes the job.
  void take_part(job_stream& stream, unsigned seat, std::unique_lock<spin_lock>& lock) {
    job& work = *stream.first_;
    ++work.participants_;
    if (work.chunks == 1)
      close(stream);
    lock.unlock();
    run_chunks(stream, work, seat);
    lock.lock();
    close(stream);
    if (--work.participants_ != 0)
      return;
    stream.first_ = work.next_in_stream_;
    const bool has_more = stream.first_ != nullptr;
    if (has_more)
      open(stream);
    ++stream.finished_;
    lock.unlock();
    waiters_.notify();
    if (has_more)
      idle_workers_.notify();
  }

  static std::size_t share_count(const job_stream& stream) {
    return std::min(stream.shares_.size(), stream.first_->chunks);
  }

  static void run_chunks(job_stream& stream, job& work, unsigned seat) {
    const std::size_t shares = share_count(stream);
    for (std::size_t turn = 0; turn < shares; ++turn) {
      const std::size_t number = (seat + turn) % shares;
      const std::size_t first = work.chunks * number / shares;
      const std::size_t count = work.chunks * (number + 1) / shares - first;
      std::atomic<std::size_t>& taken = stream.shares_[number].taken;
      // Looking before taking keeps a finished share's counter in everyone's cache.
      while (taken.load(std::memory_order_relaxed) < count)
        if (const std::size_t nth = taken.fetch_add(1, std::memory_order_relaxed); nth < count)
          work.run(first + nth);
    }
  }

  void open(job_stream& stream) {
    for (std::size_t number = 0; number < share_count(stream); ++number)
      stream.shares_[number].taken.store(0, std::memory_order_relaxed);
    job_stream** link = &first_open_;
    while (*link != nullptr)
      link = &(*link)->next_open_;
    *link = &stream;
    stream.next_open_ = nullptr;
    stream.is_open_.store(true, std::memory_order_release);
    has_open_stream_.store(true);
  }

  void close(job_stream& stream) {
    if (!stream.is_open_.load(std::memory_order_relaxed))
      return;
    stream.is_open_.store(false, std::memory_order_relaxed);
    job_stream** link = &first_open_;
    while (*link != &stream)
      link = &(*link)->next_open_;
    *link = stream.next_open_;
    has_open_stream_.store(first_open_ != nullptr, std::memory_order_relaxed);
  }

  bool has_workers_ = false;
  alignas(64) spin_lock lock_; ///< Guards every stream's lists and each job's participants.
  job_stream* first_open_ = nullptr;
  alignas(64) std::atomic<bool> has_open_stream_ = false;
  alignas(64) waiting_room idle_workers_;
  waiting_room waiters_;
};

namespace {

std::atomic<worker_pool*> current_pool = nullptr;

/// Never destroyed, since static objects may launch kernels in their destructors.
worker_pool& pool() {
  if (worker_pool* const existing = current_pool.load(std::memory_order_acquire))
    return *existing;
  static std::mutex starting;
  const std::lock_guard lock(starting);
  if (current_pool == nullptr)
    current_pool = new worker_pool;
  return *current_pool;
}

} // namespace

void forget_workers() noexcept { current_pool = nullptr; }

unsigned core_count() {
  static const unsigned count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? static_cast<unsigned>(CPU_COUNT(&allowed))
               : std::max(1U, std::thread::hardware_concurrency());
  }();
  return count;
}

job_stream::~job_stream() {
  if (last_submitted() == 0)
    return;
  wait(last_submitted());
  pool().let_go();
}

backend::ticket job_stream::submit(job& work) { return pool().submit(*this, work); }

void job_stream::wait(backend::ticket work) {
  if (last_finished() < work)
    pool().wait(*this, work);
}

void run_now(job& work) {
  if (work.chunks == 1)
    return work.run(0);
  job_stream stream;
  stream.wait(stream.submit(work));
}

} // namespace hcamp::detail::cpu

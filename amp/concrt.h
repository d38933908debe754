/// \file
/// The locks and events of Microsoft's Concurrency Runtime.
#pragma once
#pragma hcamp_ignore_user_macros

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <pthread.h>

namespace Concurrency {

const unsigned COOPERATIVE_TIMEOUT_INFINITE = static_cast<unsigned>(-1);
const std::size_t COOPERATIVE_WAIT_TIMEOUT = static_cast<std::size_t>(-1);

inline unsigned GetProcessorCount() { return std::thread::hardware_concurrency(); }

inline void wait(unsigned milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

class critical_section : public std::timed_mutex {
public:
  using scoped_lock = std::lock_guard<critical_section>;

  bool try_lock_for(unsigned milliseconds) {
    return timed_mutex::try_lock_for(std::chrono::milliseconds(milliseconds));
  }
};

class reader_writer_lock {
public:
  using scoped_lock = std::lock_guard<reader_writer_lock>;

  class scoped_lock_read {
  public:
    explicit scoped_lock_read(reader_writer_lock& lock) : held_(lock, std::adopt_lock) {
      lock.lock_read();
    }

  private:
    scoped_lock held_;
  };

  reader_writer_lock() = default;
  reader_writer_lock(const reader_writer_lock&) = delete;
  reader_writer_lock& operator=(const reader_writer_lock&) = delete;

  void lock() { pthread_rwlock_wrlock(&lock_); }
  void lock_read() { pthread_rwlock_rdlock(&lock_); }
  bool try_lock() { return pthread_rwlock_trywrlock(&lock_) == 0; }
  bool try_lock_read() { return pthread_rwlock_tryrdlock(&lock_) == 0; }
  void unlock() { pthread_rwlock_unlock(&lock_); }

private:
  // std::shared_mutex needs C++17.
  pthread_rwlock_t lock_ = PTHREAD_RWLOCK_INITIALIZER;
};

/// Stays set until it is reset.
class event {
public:
  void set() {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_set_ = true;
    changed_.notify_all();
  }

  void reset() {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_set_ = false;
  }

  /// Gives 0, or COOPERATIVE_WAIT_TIMEOUT.
  std::size_t wait(unsigned milliseconds = COOPERATIVE_TIMEOUT_INFINITE) {
    std::unique_lock<std::mutex> lock(mutex_);
    const auto is_set = [this] { return is_set_; };
    if (milliseconds == COOPERATIVE_TIMEOUT_INFINITE)
      changed_.wait(lock, is_set);
    else
      changed_.wait_for(lock, std::chrono::milliseconds(milliseconds), is_set);
    return is_set_ ? 0 : COOPERATIVE_WAIT_TIMEOUT;
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_set_ = false;
};

} // namespace Concurrency

namespace concurrency = Concurrency;

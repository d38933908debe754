/// \file
/// Ordered streams of parallel jobs, run by one set of worker threads.
///
/// There is one worker fewer than there are cores, because a thread that waits for a stream
/// works on it meanwhile. That makes launch-and-wait as cheap as a parallel loop while a launch
/// still returns at once.
#pragma once

#include "backends/backend.h"

#include <atomic>
#include <cstddef>
#include <vector>

namespace hcamp::detail::cpu {

/// The cores that this process may use.
unsigned core_count();

/// In the child of a fork, with every stream idle: the next job starts new workers.
void forget_workers() noexcept;

/// Work in `chunks` independent pieces.
class job {
public:
  virtual ~job() = default;
  virtual void run(std::size_t chunk) noexcept = 0;

  std::size_t chunks = 1;

private:
  friend class job_stream;
  friend class worker_pool;
  job* next_in_stream_ = nullptr;
  unsigned participants_ = 0;
};

/// Runs jobs one after another. Thread-safe. A job must live until its ticket has finished.
class job_stream {
public:
  job_stream() = default;
  job_stream(const job_stream&) = delete;
  job_stream& operator=(const job_stream&) = delete;
  ~job_stream();

  backend::ticket submit(job& work);
  backend::ticket last_submitted() const { return submitted_.load(std::memory_order_acquire); }
  backend::ticket last_finished() const { return finished_.load(std::memory_order_acquire); }
  void wait(backend::ticket work);

private:
  friend class worker_pool;

  /// One core's part of the first job. A core does its own part before it helps with others', so
  /// successive launches find their data in the same caches.
  struct alignas(64) share {
    std::atomic<std::size_t> taken = 0;
  };

  std::vector<share> shares_ = std::vector<share>(core_count());
  job* first_ = nullptr;
  job* last_ = nullptr;
  job_stream* next_open_ = nullptr;
  std::atomic<bool> is_open_ = false; ///< The first job may have chunks that nobody has taken.
  std::atomic<backend::ticket> submitted_ = 0;
  std::atomic<backend::ticket> finished_ = 0;
};

/// Runs the job on the workers and the calling thread, and returns when it is done.
void run_now(job& work);

} // namespace hcamp::detail::cpu

/// \file
/// Ordered streams of parallel jobs, run by one set of worker threads.
///
/// There is one worker fewer than there are cores, because a thread that waits for a stream
/// works on it meanwhile. That makes launch-and-wait as cheap as a parallel loop while a launch
/// still returns at once. A stream that finds all workers taken by others gets a thread of its own.
#pragma once

#include "backends/cpu/track.h"

namespace hcamp::detail::cpu {

/// Runs jobs one after another. A job must live until its ticket has finished.
class job_stream {
public:
  static constexpr backend::ticket most_in_flight = track::most_jobs;

  job_stream() = default;
  job_stream(const job_stream&) = delete;
  job_stream& operator=(const job_stream&) = delete;
  ~job_stream();

  /// One thread at a time, and only with room for the job. The rest is thread-safe.
  backend::ticket submit(job& work);
  backend::ticket last_submitted() const { return track_.last_submitted(); }
  backend::ticket last_finished() const { return track_.last_finished(); }
  void wait(backend::ticket work);

private:
  track& track_ = track::take();
};

/// Runs the job on the workers and the calling thread, and returns when it is done.
void run_now(job& work);

} // namespace hcamp::detail::cpu

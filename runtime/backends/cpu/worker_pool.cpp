#include "backends/cpu/worker_pool.h"

#include "backends/cpu/waiting_room.h"
#include "process/fork.h"
#include "process/interruption.h"
#include "process/shared_state.h"
#include "support/error.h"
#include "support/threads.h"

#include <algorithm>
#include <limits>

#include <unistd.h>

namespace hcamp::detail::cpu {
namespace {

/// A job that nobody joins between two looks gets a relief thread.
constexpr std::chrono::milliseconds time_between_looks{1};
constexpr backend::ticket any_job = std::numeric_limits<backend::ticket>::max();
/// In place of the id of a thread that has not started yet.
constexpr pid_t starting_thread = -1;

class worker_pool final : public life_cycle {
public:
  worker_pool() : workers_(std::max(2U, core_count()) - 1) {
    // Under a limit on threads, those that could be had do the work.
    ignoring_errors([this] {
      for (unsigned seat = 1; seat <= workers_.size(); ++seat) {
        start_thread([this, seat] { work_forever(seat); });
        has_workers_ = true;
      }
    });
  }

  backend::ticket submit(track& jobs, job& work) {
    const backend::ticket ticket = jobs.last_submitted() + 1;
    if (jobs.add(work)) {
      idle_workers_.notify();
      if (&jobs != lone_track_.load())
        alert_watch(jobs);
    }
    if (!has_workers_)
      wait(jobs, ticket);
    return ticket;
  }

  void wait(track& jobs, backend::ticket work) {
    const auto has_finished = [&] { return jobs.last_finished() >= work; };
    while (!has_finished()) {
      waiters_.wait_until([&] { return has_finished() || jobs.is_open(); });
      take_part(jobs, 0, work);
    }
  }

  /// Unless the child is stranded, every stream is idle, and the next job starts new workers.
  in_child enter_child() noexcept override {
    if (is_stranded())
      return in_child::is_kept;
    track::forget_participants();
    return in_child::starts_anew;
  }

  /// Lets the jobs so far come as far as they can without the calling thread. If that takes too
  /// long, it halts the pool's threads for good.
  void halt_by(deadline limit) noexcept override {
    for (const track* jobs = track::first(); jobs != nullptr; jobs = jobs->next()) {
      const backend::ticket last = jobs->last_submitted();
      while (jobs->has_jobs() && jobs->last_finished() < last && !jobs->awaits_only_this_thread()) {
        if (std::chrono::steady_clock::now() >= limit)
          return halt();
        std::this_thread::sleep_for(time_between_looks);
      }
    }
  }

private:
  /// Workers block every other signal.
  void halt() const {
    struct sigaction halting{};
    halting.sa_handler = [](int) {
      for (;;)
        pause();
    };
    sigaction(SIGSYS, &halting, nullptr);
    const auto halt_thread = [](pid_t thread) {
      if (thread > 0 && thread != gettid())
        tgkill(getpid(), thread, SIGSYS);
    };
    std::ranges::for_each(workers_, halt_thread);
    for (const track* jobs = track::first(); jobs != nullptr; jobs = jobs->next())
      halt_thread(jobs->relief_thread);
  }

  static void report_for_work(std::atomic<pid_t>& id) {
    // The handler of a kernel's fault runs on this thread, and may exit.
    set_inside_runtime(true);
    watch_for_exit();
    id = gettid();
  }

  [[noreturn]] void work_forever(unsigned seat) {
    report_for_work(workers_[seat - 1]);
    for (track* jobs = nullptr;;) {
      idle_workers_.wait_until(track::is_any_open);
      jobs = track::open_after(jobs);
      if (jobs != nullptr)
        take_part(*jobs, seat, any_job);
    }
  }

  void take_part(track& jobs, unsigned seat, backend::ticket latest) {
    const track::departure result = jobs.take_part(seat, latest);
    if (result != track::departure::job_goes_on)
      waiters_.notify();
    if (result == track::departure::opened_next_job)
      idle_workers_.notify();
  }

  /// A program that uses one stream never gets here again, and so has no watch.
  void alert_watch(track& jobs) {
    if (lone_track_.exchange(&jobs) == nullptr)
      return;
    if (!has_watch_.load() && !has_watch_.exchange(true))
      try {
        start_thread([this] { watch_forever(); });
      } catch (const std::exception&) {
        has_watch_ = false;
      }
    sleeping_watch_.notify();
  }

  /// Only tracks that have jobs at the same time can keep the workers from each other.
  bool has_rivals() const {
    const track* const lone = lone_track_.load();
    for (const track* jobs = track::first(); jobs != nullptr; jobs = jobs->next())
      if (jobs != lone && jobs->has_jobs())
        return true;
    return false;
  }

  [[noreturn]] void watch_forever() {
    for (;;) {
      const track* const lone = lone_track_.load();
      sleeping_watch_.sleep_until([&] { return lone_track_.load() != lone || has_rivals(); });
      std::this_thread::sleep_for(time_between_looks);
      track* busy = nullptr;
      for (track* jobs = track::first(); jobs != nullptr; jobs = jobs->next()) {
        busy = jobs->has_jobs() ? jobs : busy;
        const backend::ticket waiting = jobs->is_open_and_empty() ? jobs->last_finished() + 1 : 0;
        if (std::exchange(jobs->seen_waiting, waiting) == waiting && waiting != 0)
          relieve(*jobs);
      }
      // Then the watch sleeps through a long kernel that has the workers to itself.
      if (busy != nullptr)
        lone_track_ = busy;
    }
  }

  void relieve(track& jobs) {
    if (pid_t none = 0; !jobs.relief_thread.compare_exchange_strong(none, starting_thread))
      return;
    try {
      start_thread([this, &jobs] {
        report_for_work(jobs.relief_thread);
        // As soon as a worker has come free, the job is joined before this thread gets to it.
        while (waiting_room::spin_until([&] { return jobs.is_open_and_empty(); }))
          take_part(jobs, 0, any_job);
        set_inside_runtime(false);
        jobs.relief_thread = 0;
      });
    } catch (const std::exception&) {
      jobs.relief_thread = 0;
    }
  }

  std::vector<std::atomic<pid_t>> workers_;
  bool has_workers_ = false;
  std::atomic<bool> has_watch_ = false;
  /// While the watch sleeps, no other track has jobs.
  std::atomic<track*> lone_track_ = nullptr;
  alignas(64) waiting_room idle_workers_;
  waiting_room waiters_;
  waiting_room sleeping_watch_;
};

} // namespace

job_stream::~job_stream() {
  wait(last_submitted());
  track_.give_back();
}

backend::ticket job_stream::submit(job& work) { return shared<worker_pool>().submit(track_, work); }

void job_stream::wait(backend::ticket work) {
  if (last_finished() < work)
    shared<worker_pool>().wait(track_, work);
}

void run_now(job& work) {
  if (work.chunks == 1)
    return work.run(0);
  job_stream stream;
  stream.wait(stream.submit(work));
}

} // namespace hcamp::detail::cpu

/// \file
/// The jobs of one stream, which threads join and leave without a lock.
#pragma once

#include "backends/backend.h"
#include "backends/cpu/job.h"
#include "support/sanitizers.h"

#include <array>
#include <atomic>
#include <vector>

#include <sys/types.h>

namespace hcamp::detail::cpu {

/// Runs its jobs one after another. It is *open* while its first job may have chunks that nobody
/// has taken. A track is never freed, so a thread may try to join one whose stream has gone.
class track {
public:
  static constexpr std::size_t most_jobs = 256;

  static track& take();
  /// All jobs have finished.
  void give_back();

  /// Over all tracks that have ever been taken, in the order of their numbers.
  static track* first();
  track* next() const { return next_.load(); }
  static bool is_any_open();
  /// Tracks take turns, starting after `last`, which may be null. Null if none is open.
  static track* open_after(const track* last);
  /// In the child of a fork, with every track idle.
  static void forget_participants() noexcept;

  backend::ticket last_submitted() const;
  backend::ticket last_finished() const {
    const backend::ticket finished = counts_.load() / one_finished;
    announce_acquisition(this);
    return finished;
  }
  bool has_jobs() const { return counts_.load() % one_finished != 0; }
  bool is_open() const { return (gate_.load() & open_bit) != 0; }
  bool is_open_and_empty() const { return gate_.load() == (open_bit | running_bit); }
  /// Whether the first job awaits nothing but the calling thread's chunk.
  bool awaits_only_this_thread() const;

  /// One thread at a time. Gives true if that has opened the track.
  bool add(job& work);

  enum class departure { job_goes_on, finished_last_job, opened_next_job };
  /// Runs chunks of the first job, unless its ticket is above `latest`, starting with the share of
  /// the given seat. The last participant to leave finishes the job.
  departure take_part(unsigned seat, backend::ticket latest);

  /// Of the thread that serves this track while all workers are taken; 0 if there is none.
  std::atomic<pid_t> relief_thread = 0;
  /// For the watch: the ticket of the job that it found nobody working on at its last look.
  backend::ticket seen_waiting = 0;

private:
  struct group;
  struct roster;

  /// One core's part of the first job. A core does its own part before it helps with others', so
  /// successive launches find their data in the same caches.
  struct alignas(64) share {
    std::atomic<std::size_t> taken = 0;
  };

  static constexpr std::uint64_t one_finished = 2 * most_jobs;
  static constexpr unsigned open_bit = 1;
  static constexpr unsigned running_bit = 2;
  static constexpr unsigned one_participant = 4;

  track(group& home, unsigned place);
  void open(backend::ticket work);
  void close();
  void run_chunks(job& work, unsigned seat);
  departure leave();

  static group first_group_;

  group& group_;
  const std::uint64_t bit_in_group_;
  std::atomic<track*> next_ = nullptr;
  std::vector<share> shares_;
  /// The two bits, and how many threads are inside or about to find it closed.
  alignas(64) std::atomic<unsigned> gate_ = 0;
  /// The finished jobs and the unfinished ones, in one word so that both change at once.
  std::atomic<std::uint64_t> counts_ = 0;
  job* running_ = nullptr;
  alignas(64) std::array<job*, most_jobs> jobs_{};
};

} // namespace hcamp::detail::cpu

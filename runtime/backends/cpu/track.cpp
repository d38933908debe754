#include "backends/cpu/track.h"

#include "process/shared_state.h"
#include "support/cores.h"
#include "support/error.h"
#include "support/float_mode.h"

#include <algorithm>
#include <bit>
#include <mutex>

namespace hcamp::detail::cpu {

/// An idle worker watches one word for each group, however many tracks there are.
struct track::group {
  static constexpr unsigned size = 64;

  /// A track's bit is set before it opens, and cleared before its job finishes.
  alignas(64) std::atomic<std::uint64_t> open = 0;
  alignas(64) std::atomic<group*> next = nullptr;
  std::array<std::atomic<track*>, size> members{};
};

constinit track::group track::first_group_;

struct track::roster {
  std::mutex mutex;
  std::vector<track*> spare;
  track* newest = nullptr;
  std::size_t count = 0;
};

namespace {

thread_local const track* joined_track = nullptr;

} // namespace

track::track(group& home, unsigned place)
    : group_(home), bit_in_group_(std::uint64_t{1} << place), shares_(core_count()) {}

track& track::take() {
  auto& all = shared<roster>();
  const std::lock_guard lock(all.mutex);
  if (!all.spare.empty()) {
    track& reused = *all.spare.back();
    all.spare.pop_back();
    reused.counts_ = 0;
    return reused;
  }
  all.spare.reserve(std::bit_ceil(all.count + 1)); // So that give_back() cannot fail.
  const unsigned place = all.count % group::size;
  group* home = all.newest != nullptr ? &all.newest->group_ : &first_group_;
  if (place == 0 && all.newest != nullptr)
    home = home->next != nullptr ? home->next.load() : home->next = new group;
  auto* const fresh = new track(*home, place);
  home->members[place] = fresh;
  if (all.newest != nullptr)
    all.newest->next_ = fresh;
  all.newest = fresh;
  ++all.count;
  return *fresh;
}

void track::give_back() {
  auto& all = shared<roster>();
  const std::lock_guard lock(all.mutex);
  all.spare.push_back(this);
}

track* track::first() { return first_group_.members[0]; }

bool track::is_any_open() {
  for (const group* some = &first_group_; some != nullptr; some = some->next)
    if (some->open != 0)
      return true;
  return false;
}

track* track::open_after(const track* last) {
  std::uint64_t eligible = last != nullptr ? ~(2 * last->bit_in_group_ - 1) : ~std::uint64_t{0};
  for (const group* some = last != nullptr ? &last->group_ : &first_group_; some != nullptr;
       some = some->next, eligible = ~std::uint64_t{0})
    if (const std::uint64_t bits = some->open & eligible; bits != 0)
      return some->members[std::countr_zero(bits)];
  return last != nullptr ? open_after(nullptr) : nullptr;
}

void track::forget_participants() noexcept {
  for (track* some = first(); some != nullptr; some = some->next()) {
    some->gate_ = 0;
    some->relief_thread = 0;
  }
}

backend::ticket track::last_submitted() const {
  const std::uint64_t counts = counts_.load();
  return counts / one_finished + counts % one_finished;
}

bool track::awaits_only_this_thread() const {
  return joined_track == this && gate_.load() == running_bit + one_participant;
}

bool track::add(job& work) {
  const backend::ticket number = last_submitted() + 1;
  jobs_[number % most_jobs] = &work;
  announce_release(this);
  if (counts_.fetch_add(1) % one_finished != 0)
    return false;
  open(number);
  return true;
}

void track::open(backend::ticket work) {
  running_ = jobs_[work % most_jobs];
  for (std::size_t number = 0; number < std::min(shares_.size(), running_->chunks); ++number)
    shares_[number].taken.store(0, std::memory_order_relaxed);
  group_.open.fetch_add(bit_in_group_);
  gate_.fetch_add(open_bit | running_bit);
}

void track::close() {
  if (is_open() && (gate_.fetch_and(~open_bit) & open_bit) != 0)
    group_.open.fetch_sub(bit_in_group_);
}

track::departure track::take_part(unsigned seat, backend::ticket latest) {
  // Looking first keeps latecomers from holding up the job's end.
  if (!is_open())
    return departure::job_goes_on;
  if ((gate_.fetch_add(one_participant) & open_bit) != 0 && last_finished() < latest) {
    joined_track = this;
    if (running_->chunks == 1)
      close();
    run_chunks(*running_, seat);
    announce_release(this);
    close();
    joined_track = nullptr;
  }
  return leave();
}

void track::run_chunks(job& work, unsigned seat) {
  const kernel_float_mode mode;
  const std::size_t shares = std::min(shares_.size(), work.chunks);
  for (std::size_t turn = 0; turn < shares; ++turn) {
    const std::size_t number = (seat + turn) % shares;
    const std::size_t first = work.chunks * number / shares;
    const std::size_t count = work.chunks * (number + 1) / shares - first;
    std::atomic<std::size_t>& taken = shares_[number].taken;
    // Looking before taking keeps a finished share's counter in everyone's cache.
    while (taken.load(std::memory_order_relaxed) < count)
      if (const std::size_t nth = taken.fetch_add(1, std::memory_order_relaxed); nth < count)
        work.run(first + nth);
  }
}

/// If a latecomer gets in between the two steps, it finishes the job on its own way out.
track::departure track::leave() {
  unsigned deserted = running_bit;
  if (gate_.fetch_sub(one_participant) != deserted + one_participant ||
      !gate_.compare_exchange_strong(deserted, 0))
    return departure::job_goes_on;
  const std::uint64_t counts = counts_ += one_finished - 1;
  if (counts % one_finished == 0)
    return departure::finished_last_job;
  open(counts / one_finished + 1);
  return departure::opened_next_job;
}

} // namespace hcamp::detail::cpu

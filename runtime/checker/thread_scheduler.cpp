#include "checker/thread_scheduler.h"

#include "support/error.h"

#include <boost/align/aligned_alloc.hpp>

#include <cstring>
#include <ranges>

namespace hcamp::detail::checker {
namespace {

/// In place of a pause, for a thread that is running or has ended.
constexpr std::uint32_t no_pause = std::numeric_limits<std::uint32_t>::max();

/// The marks go on this far beyond the tile memory, for reads that start within it.
constexpr std::size_t widest_read = 64;

std::uint64_t as_in_record(stamp moment) { return moment << HCAMP_RECORD_STAMP_SHIFT; }

bool has_steps(const hcamp_checked_code& code) {
  return std::any_of(code.sites, code.sites + code.site_count, [](const hcamp_check_site& site) {
    return site.kind == HCAMP_CHECK_EXCHANGE || site.kind == HCAMP_CHECK_WAIT;
  });
}

} // namespace

thread_scheduler::thread_scheduler(const hcamp_kernel& kernel, const hcamp_checked_code& code,
                                   const launch_geometry& geometry, const void* arguments,
                                   const hcamp_log* log, timeline& time, reporter& reports)
    : code_(code), geometry_(geometry), arguments_(arguments), log_(log), time_(time),
      reports_(reports), runs_by_wavefronts_(has_steps(code)),
      frame_bytes_(code.frame_bytes * geometry.most_tile_threads()),
      tile_bytes_(kernel.tile_bytes + geometry.grid.dynamic_tile_bytes),
      frames_(allocate(frame_bytes_)),
      tile_memory_(allocate(code.exchange_bytes + 2 * tile_bytes_ + widest_read)) {}

thread_scheduler::aligned_memory thread_scheduler::allocate(std::size_t bytes) const {
  // The spare byte keeps a pointer to the end of one block out of any other.
  aligned_memory memory(
      static_cast<std::byte*>(boost::alignment::aligned_alloc(code_.alignment, bytes + 1)));
  if (memory == nullptr)
    throw std::bad_alloc();
  std::memset(memory.get(), 0, bytes);
  return memory;
}

void thread_scheduler::run(access_checks& checks, hcamp_check_shortcut* shortcuts) {
  running_.checks = &checks;
  running_.shortcuts = shortcuts;
  running_.launch_start = as_in_record(time_.launch_start());
  running_.mark_distance = tile_bytes_;
  running_.frame = frames_.get();
  running_.tile_memory = tile_memory_.get();
  if (!geometry_.runs_in_tiles())
    return run_untiled();
  const axes tiles = geometry_.tiles();
  for (std::int32_t z = 0; z < tiles[2]; ++z)
    for (std::int32_t y = 0; y < tiles[1]; ++y)
      for (std::int32_t x = 0; x < tiles[0]; ++x)
        run_tile({x, y, z});
}

void thread_scheduler::run_untiled() {
  announce_round();
  const auto [width, height, depth] = std::to_array(geometry_.grid.extent);
  auto& place = running_.thread;
  for (place[2] = 0; place[2] < depth; ++place[2])
    for (place[1] = 0; place[1] < height; ++place[1])
      for (std::int32_t x = 0; x < width; ++x) {
        place[0] = x;
        time_.begin_untiled_thread();
        running_.now = as_in_record(time_.now());
        code_.run(arguments_, &running_);
      }
}

void thread_scheduler::run_tile(const axes& tile) {
  std::ranges::copy(tile, running_.tile);
  if (const axes shape = geometry_.threads_in(tile); shape != tile_shape_) {
    tile_shape_ = shape;
    places_.clear();
    for (int thread = 0; thread < shape[0] * shape[1] * shape[2]; ++thread)
      places_.push_back(place_in(shape, thread));
  }
  pauses_.assign(places_.size(), 0);
  is_given_up_ = false;
  time_.begin_tile();
  for (std::uint32_t barrier = 0;; time_.begin_phase()) {
    begin_phase(barrier);
    run_rest_of_phase();
    if (is_given_up_)
      return;
    barrier = pauses_.front();
    if (!std::equal(pauses_.begin() + 1, pauses_.end(), pauses_.begin())) {
      // Barriers do not wait for a thread that has aborted, which fails the launch by itself.
      if (log_ == nullptr || log_->stop_reason == 0)
        return report_divergence();
      barrier = std::ranges::min(pauses_);
    }
    if (barrier == no_pause)
      return;
  }
}

void thread_scheduler::begin_phase(std::uint32_t barrier) {
  announce_round();
  released_ = barrier_ = barrier;
  next_ = unstarted_ = idle_waits_ = 0;
  select_group(0);
}

void thread_scheduler::announce_round() {
  running_.tile_start = as_in_record(time_.tile_start());
  running_.round_start = as_in_record(time_.round_start());
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  if (running_.quiet_marks == std::numeric_limits<std::uint64_t>::max()) {
    set_quiet(number_of(tile_memory().data()), tile_bytes_, false);
    running_.quiet_marks = 0;
  }
  running_.quiet_marks += each_byte;
}

void thread_scheduler::run_rest_of_phase() {
  do
    while (next_ < group_end_)
      if (const unsigned thread = next_++; pauses_[thread] == released_)
        run_thread(thread);
  while (runs_by_wavefronts_ && begin_next_round());
}

/// Among those after `after` at which a lane of the wavefront waits.
std::uint32_t thread_scheduler::earliest_step(unsigned first_thread, std::uint32_t after) const {
  std::uint32_t earliest = no_pause;
  for (const std::uint32_t pause :
       pauses_ | std::views::drop(first_thread) | std::views::take(HCAMP_WAVEFRONT_THREADS))
    if (pause > after && pause < earliest && code_.sites[pause - 1].kind != HCAMP_CHECK_BARRIER)
      earliest = pause;
  return earliest;
}

/// Lanes meet again if the earliest step at which any waits goes first.
bool thread_scheduler::begin_next_round() {
  const std::uint32_t earliest = earliest_step(group_begin_, 0);
  if (earliest == no_pause || code_.sites[earliest - 1].kind == HCAMP_CHECK_WAIT) {
    if (earliest != no_pause)
      time_.suspend_group();
    if (!begin_next_group())
      return false;
  } else {
    released_ = earliest;
    time_.begin_round();
  }
  announce_round();
  next_ = group_begin_;
  return true;
}

/// Wavefronts that wait take turns. If that leads nowhere, lanes are waiting for each other.
bool thread_scheduler::begin_next_group() {
  if (unstarted_ < pauses_.size()) {
    select_group(unstarted_);
    released_ = barrier_;
    time_.begin_group();
    return true;
  }
  const unsigned groups = (pauses_.size() - 1) / HCAMP_WAVEFRONT_THREADS + 1;
  released_ = no_pause;
  for (unsigned tried = 0; tried < groups && released_ == no_pause; ++tried) {
    select_group(group_end_ < pauses_.size() ? group_end_ : 0);
    released_ = earliest_step(group_begin_, 0);
  }
  // A thread that has ended on a fault may be the one that the others wait for.
  if (released_ == no_pause || is_given_up_)
    return false;
  idle_waits_ = pauses_ == pauses_at_last_wait_ ? idle_waits_ + 1 : 0;
  pauses_at_last_wait_ = pauses_;
  constexpr unsigned most_idle_waits = 1'000'000;
  if (idle_waits_ == most_idle_waits)
    throw error(HCAMP_FAILED, "cannot check the wait at ", code_.sites[released_ - 1].place,
                ": no thread of its tile or of an earlier one ends it, and a checked launch runs "
                "one tile at a time. If it waits for a later tile, build its file without "
                "--check-kernels.");
  // Each wavefront then tries its later pauses, one after another.
  constexpr unsigned patience = 4;
  constexpr unsigned longest_search = patience + HCAMP_WAVEFRONT_THREADS;
  for (unsigned turn = patience; turn <= idle_waits_ / groups % longest_search; ++turn) {
    const std::uint32_t later = earliest_step(group_begin_, released_);
    released_ = later != no_pause ? later : earliest_step(group_begin_, 0);
  }
  time_.resume_group();
  return true;
}

void thread_scheduler::select_group(unsigned first_thread) {
  group_begin_ = first_thread;
  group_end_ = std::min<unsigned>(
      pauses_.size(), runs_by_wavefronts_ ? first_thread + HCAMP_WAVEFRONT_THREADS : ~0U);
  unstarted_ = std::max(unstarted_, group_end_);
}

inline void thread_scheduler::switch_to(unsigned thread) {
  current_ = thread;
  std::memcpy(running_.thread, &places_[thread], sizeof running_.thread);
  running_.frame = frames_.get() + thread * code_.frame_bytes;
  time_.switch_to(thread);
  running_.now = as_in_record(time_.now());
}

inline void thread_scheduler::run_thread(unsigned thread) {
  switch_to(thread);
  running_.pause = std::exchange(pauses_[thread], no_pause);
  if (const std::uint32_t pause = code_.run(arguments_, &running_); pause != 0)
    pauses_[thread] = pause;
}

void thread_scheduler::let_others_catch_up() {
  const unsigned thread = current_;
  run_rest_of_phase();
  switch_to(thread);
  // The other lanes have left it behind.
  if (runs_by_wavefronts_)
    give_up_tile();
}

void thread_scheduler::report_divergence() {
  const auto waiter = std::ranges::min_element(pauses_);
  const auto absent = std::ranges::find_if(pauses_, [&](auto pause) { return pause != *waiter; });
  const auto thread = static_cast<unsigned>(waiter - pauses_.begin());
  switch_to(thread);
  const bool is_new = reports_.divergent_barrier(
      {.site = *waiter - 1,
       .arrivals = static_cast<unsigned>(std::ranges::count(pauses_, *waiter)),
       .threads = static_cast<unsigned>(pauses_.size()),
       .absent_thread = static_cast<unsigned>(absent - pauses_.begin()),
       .other_site = *absent != no_pause ? std::optional(*absent - 1) : std::nullopt});
  if (!is_new)
    return;
  running_.verdict = HCAMP_CHECK_REPORTED | HCAMP_CHECK_ENDS_THREAD;
  run_thread(thread);
  running_.verdict = 0;
}

} // namespace hcamp::detail::checker

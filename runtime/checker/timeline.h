/// \file
/// Which accesses of a launch are ordered before the running thread's, however a GPU would have
/// scheduled the threads.
///
/// Each stretch that a thread runs without a pause has a stamp. Tiles run one after another, a
/// tile runs in phases between barriers, and a phase in rounds between wavefront exchanges, one
/// wavefront after another. A round takes a stamp for each thread of a tile. So a few comparisons
/// do the work of a vector clock. An untiled launch is one long round.
#pragma once

#include <boost/icl/interval_set.hpp>
#include <boost/icl/right_open_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>

namespace hcamp::detail::checker {

using stamp = std::uint64_t;

/// Both are counted in row-major order.
struct thread_id {
  std::uint64_t tile;
  unsigned thread;
};

class timeline {
public:
  timeline(stamp first, unsigned tile_threads)
      : tile_threads_(tile_threads), launch_(first), next_(first), tile_(first), phase_(first),
        group_(first), round_(first), published_until_(first) {}

  const stamp& launch_start() const { return launch_; }
  const stamp& tile_start() const { return tile_; }
  stamp phase_start() const { return phase_; }
  stamp round_start() const { return round_; }
  stamp now() const { return now_; }
  stamp first_unused() const { return next_; }

  void begin_untiled_thread() {
    now_ = next_++;
    forget_synchronisation();
  }

  void begin_tile() {
    tile_starts_.push_back(next_);
    published_until_ = tile_ = next_;
    tile_has_acquired_ = false;
    begin_phase();
  }

  void begin_phase() {
    phase_ = next_;
    barrier_shares_acquisition_ = tile_has_acquired_;
    begin_group();
  }

  /// A group is a wavefront if the kernel has exchanges, steps or waits, and otherwise the tile.
  void begin_group() {
    group_ = next_;
    is_resumed_ = false;
    begin_round();
  }

  /// The group waits for another. What it has done counts as published, for its own later use.
  void suspend_group() { publish(group_, next_); }

  void resume_group() {
    begin_group();
    is_resumed_ = true;
    acquired_from_ = launch_;
  }

  void begin_round() {
    round_ = next_;
    next_ += tile_threads_;
  }

  void switch_to(unsigned thread) {
    now_ = round_ + thread;
    if (round_ == group_ && !is_resumed_)
      forget_synchronisation();
  }

  bool is_ordered(stamp earlier) const {
    if (earlier == now_ || (earlier >= tile_ && earlier < phase_))
      return true;
    if (earlier >= group_ && earlier < round_)
      return true;
    return (earlier >= acquired_from_ || (barrier_shares_acquisition_ && earlier < tile_)) &&
           is_published(earlier);
  }

  void note_fence() { has_fenced_ = true; }

  /// An atomic write publishes what came before a fence or, in global memory, before a barrier.
  void note_atomic_write(bool is_global) {
    if (has_fenced_)
      publish(round_ == group_ ? now_ : group_, now_ + 1);
    has_fenced_ = false;
    if (is_global && published_until_ < phase_)
      publish(std::exchange(published_until_, phase_), phase_);
  }

  /// The address is not compared, which may hide a race but never makes one up.
  void note_atomic_result(bool is_global) {
    acquired_from_ = std::min(acquired_from_, is_global ? launch_ : tile_);
    tile_has_acquired_ |= is_global;
  }

  thread_id owner_of(stamp moment) const {
    if (tile_starts_.empty())
      return {moment - launch_, 0};
    const auto tile = std::prev(std::ranges::upper_bound(tile_starts_, moment));
    return {static_cast<std::uint64_t>(tile - tile_starts_.begin()),
            static_cast<unsigned>((moment - *tile) % tile_threads_)};
  }

private:
  using stamp_range = boost::icl::right_open_interval<stamp>;
  static constexpr stamp never = std::numeric_limits<stamp>::max();

  [[gnu::noinline]] void publish(stamp begin, stamp end) {
    published_.add(stamp_range(begin, end));
  }
  [[gnu::noinline]] bool is_published(stamp moment) const {
    return boost::icl::contains(published_, moment);
  }

  void forget_synchronisation() {
    acquired_from_ = never;
    has_fenced_ = false;
  }

  unsigned tile_threads_;
  stamp launch_;
  stamp next_;
  stamp tile_;
  stamp phase_;
  stamp group_;
  stamp round_;
  stamp now_ = 0;
  std::deque<stamp> tile_starts_;

  boost::icl::interval_set<stamp, std::less, stamp_range> published_;
  stamp published_until_;
  stamp acquired_from_ = never; ///< Published stamps from this one on are ordered.
  bool has_fenced_ = false;
  bool is_resumed_ = false;
  bool tile_has_acquired_ = false;
  bool barrier_shares_acquisition_ = false;
};

} // namespace hcamp::detail::checker

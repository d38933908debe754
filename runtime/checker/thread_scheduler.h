/// \file
/// Runs the threads of a checked launch, one at a time, and finds barriers that only some reach.
#pragma once

#include "checker/launch_geometry.h"
#include "checker/reports.h"

#include <hcamp/kernel_log.h>

#include <boost/align/aligned_delete.hpp>

#include <cstring>

namespace hcamp::detail::checker {

class access_checks;

struct running_thread : hcamp_check_thread {
  access_checks* checks;
};

class thread_scheduler {
public:
  /// `log` is null if the kernel has none.
  thread_scheduler(const hcamp_kernel& kernel, const hcamp_checked_code& code,
                   const launch_geometry& geometry, const void* arguments, const hcamp_log* log,
                   timeline& time, reporter& reports);

  std::span<const std::byte> frames() const { return {frames_.get(), frame_bytes_}; }
  /// The variables and the dynamic memory.
  std::span<const std::byte> tile_memory() const {
    return {tile_memory_.get() + code_.exchange_bytes, tile_bytes_};
  }

  void run(access_checks& checks, hcamp_check_shortcut* shortcuts);
  /// Whether further reads of the tile memory in this round would tell nothing new.
  void set_quiet(std::uintptr_t address, std::size_t bytes, bool is_quiet) {
    std::byte* const marks = bytes_at(address + running_.mark_distance);
    const std::uint64_t value = is_quiet ? running_.quiet_marks : 0;
    if (bytes == sizeof(float))
      std::memcpy(marks, &value, sizeof(float));
    else
      std::memset(marks, static_cast<std::uint8_t>(value), bytes);
  }
  /// From within a thread: runs the rest of its tile up to the next barrier.
  void let_others_catch_up();
  /// What the tile would do after its next barrier could depend on a thread that has ended.
  void give_up_tile() { is_given_up_ = true; }

private:
  using aligned_memory = std::unique_ptr<std::byte, boost::alignment::aligned_delete>;

  aligned_memory allocate(std::size_t bytes) const;
  void run_untiled();
  void run_tile(const axes& tile);
  void begin_phase(std::uint32_t barrier);
  void announce_round();
  void run_rest_of_phase();
  bool begin_next_round();
  bool begin_next_group();
  void select_group(unsigned first_thread);
  std::uint32_t earliest_step(unsigned first_thread, std::uint32_t after) const;
  void switch_to(unsigned thread);
  void run_thread(unsigned thread);
  void report_divergence();

  const hcamp_checked_code& code_;
  const launch_geometry& geometry_;
  const void* arguments_;
  const hcamp_log* log_;
  timeline& time_;
  reporter& reports_;
  bool runs_by_wavefronts_;
  std::size_t frame_bytes_;
  std::size_t tile_bytes_;
  aligned_memory frames_;
  aligned_memory tile_memory_;
  running_thread running_{};

  axes tile_shape_{};
  std::vector<axes> places_;          ///< Of each thread in its tile.
  std::vector<std::uint32_t> pauses_; ///< Where each thread waits.
  std::uint32_t barrier_ = 0;         ///< The pause that began the phase.
  std::uint32_t released_ = 0;        ///< The pause that began the round.
  unsigned unstarted_ = 0;            ///< The first thread that the phase has not run yet.
  /// The waits that have been released since a thread last got anywhere.
  unsigned idle_waits_ = 0;
  std::vector<std::uint32_t> pauses_at_last_wait_;
  unsigned group_begin_ = 0;
  unsigned group_end_ = 0;
  unsigned next_ = 0;
  unsigned current_ = 0;
  bool is_given_up_ = false;
};

} // namespace hcamp::detail::checker

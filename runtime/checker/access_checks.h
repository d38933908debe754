/// \file
/// Judges each access of the running thread: its bounds, its races and the content that it reads.
#pragma once

#include "checker/check_options.h"
#include "checker/thread_scheduler.h"

#include <cstdarg>

namespace hcamp::detail::checker {

/// Each check gives a hcamp_check_verdict.
class access_checks {
public:
  access_checks(std::span<const hcamp_check_site> sites, const check_options& options,
                memory_map& memory, timeline& time, thread_scheduler& threads, reporter& reports);

  hcamp_check_shortcut* shortcuts() { return shortcuts_.data(); }
  std::uint32_t check(const access& what, std::uint64_t value);
  std::uint32_t report(std::uint32_t site, std::uintptr_t base, std::va_list values);
  void note_fence() { time_.note_fence(); }

private:
  /// A site, and the range around its last access in which all bytes are treated alike.
  struct window {
    std::uintptr_t base = 0;
    std::uintptr_t begin = 1;
    std::uintptr_t end = 0;
    block* owner = nullptr;
    const doubt* suspicion = nullptr;
    std::uint32_t access_kind = 0;
    std::uint32_t flags = 0;

    /// The blocks around the base and around the byte before it, once they have been looked up.
    std::optional<block*> base_owner;
    std::optional<block*> block_before;
    /// A read of unwritten tile memory here needs no report, or no further one.
    bool is_explained = false;
    bool is_under_trial = false; ///< Other threads are running to explain one.
  };

  [[gnu::noinline]] std::uint32_t move_window(access what, std::uint64_t value);
  [[gnu::noinline]] std::uint32_t check_fully(window& here, access what, std::uint64_t value);
  std::uint32_t check_in_pieces(const access& what, std::uint64_t value, block* owner);
  template <hcamp_check_access_kind Access>
  std::uint32_t check_within(window& here, const access& what, std::uint64_t value);
  std::uint32_t check_within(window& here, const access& what, std::uint64_t value);
  std::uint32_t check_content(const window& here, const access& what);
  [[gnu::noinline]] std::uint32_t report_race(window& here, const access& what, record rival);
  [[gnu::noinline]] std::uint32_t report_unwritten(window& here, const access& what);
  [[gnu::noinline]] void open_shortcut(const window& here, const access& what);
  std::uint32_t end_thread(bool is_reported);

  std::span<const hcamp_check_site> sites_;
  const check_options& options_;
  memory_map& memory_;
  timeline& time_;
  thread_scheduler& threads_;
  reporter& reports_;
  std::vector<window> windows_;
  std::vector<hcamp_check_shortcut> shortcuts_;
};

} // namespace hcamp::detail::checker

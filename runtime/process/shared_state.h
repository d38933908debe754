/// \file
/// Starts what all of the runtime's threads share, and takes it through fork() and exit().
///
/// A part starts when shared() is first asked for it. It is never destroyed, since the runtime
/// outlives the program's static objects. A part that has something to do at a fork or at the exit
/// derives from life_cycle, and needs no mention anywhere else.
#pragma once

#include <atomic>
#include <chrono>
#include <concepts>
#include <mutex>

namespace hcamp::detail {

/// The steps in their order. Every part takes a step before any takes the next one.
class life_cycle {
public:
  using deadline = std::chrono::steady_clock::time_point;
  enum class in_child { is_kept, starts_anew };

  life_cycle(const life_cycle&) = delete;
  life_cycle& operator=(const life_cycle&) = delete;

  // fork(), in fork.cpp.

  /// Whether no thread is, or will be, working for the part.
  virtual bool can_fork() { return true; }
  /// The child has no other thread, and may be stranded.
  virtual in_child enter_child() noexcept { return in_child::is_kept; }

  // exit() from a signal handler, in interruption.cpp.

  /// Takes no part in the work.
  virtual bool finishes_by(deadline /*limit*/) { return true; }
  /// The exiting thread has been cut off, and must take no lock.
  virtual void halt_by(deadline /*limit*/) noexcept {}

  // exit(), in exit.cpp: before static objects are destroyed,

  virtual void finish_callbacks() noexcept {}

  // before a GPU's driver shuts down,

  virtual void finish_work() noexcept {}
  virtual void leave_gpus() noexcept {}
  virtual void retire_gpus() noexcept {}

  // and after the last static object has gone.

  virtual void finish_unawaited_work() noexcept {}
  virtual void print_failures() noexcept {}
  virtual void close() noexcept {}

  /// Has each part that has started take the step. These allocate nothing and take no lock.
  template <typename Step, typename... Arguments> static void each(Step step, Arguments... given) {
    for (life_cycle* part = newest_; part != nullptr; part = part->older_)
      if (part->slot_ != nullptr)
        (part->*step)(given...);
  }
  template <typename Step, typename... Arguments> static bool all(Step step, Arguments... given) {
    for (life_cycle* part = newest_; part != nullptr; part = part->older_)
      if (part->slot_ != nullptr && !(part->*step)(given...))
        return false;
    return true;
  }
  static void enter_child_with_all() noexcept { each(&life_cycle::keep_or_forget); }

protected:
  life_cycle() = default;
  ~life_cycle() = default;

private:
  template <typename Part> friend Part& start_shared();

  void enlist(std::atomic<void*>& slot) {
    slot_ = &slot;
    older_ = newest_;
    while (!newest_.compare_exchange_weak(older_, this)) {
    }
  }

  void keep_or_forget() noexcept {
    if (enter_child() == in_child::is_kept)
      return;
    *slot_ = nullptr;
    slot_ = nullptr;
  }

  static constinit inline std::atomic<life_cycle*> newest_ = nullptr;

  life_cycle* older_ = nullptr;
  std::atomic<void*>* slot_ = nullptr; ///< Null for a part that has stayed with a parent process.
};

template <typename Part> constinit inline std::atomic<void*> shared_slot = nullptr;

template <typename Part> Part* shared_if_started() noexcept {
  return static_cast<Part*>(shared_slot<Part>.load(std::memory_order_acquire));
}

template <typename Part> [[gnu::noinline]] Part& start_shared() {
  static constinit std::mutex starting;
  const std::lock_guard lock(starting);
  if (Part* const started = shared_if_started<Part>())
    return *started;
  auto* const part = new Part();
  if constexpr (std::derived_from<Part, life_cycle>)
    part->enlist(shared_slot<Part>);
  shared_slot<Part> = part;
  return *part;
}

template <typename Part> Part& shared() {
  Part* const started = shared_if_started<Part>();
  return started != nullptr ? *started : start_shared<Part>();
}

} // namespace hcamp::detail

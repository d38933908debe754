/// \file
/// Waiting for a condition on atomics.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include <immintrin.h>

namespace hcamp::detail::cpu {

/// Threads spin first, and then sleep. They take no lock, so they do not wake one by one.
class waiting_room {
public:
  template <typename Condition> void wait_until(Condition holds) {
    if (!spin_until(holds))
      sleep_until(holds);
  }

  /// Gives false if the condition takes so long that the thread had better sleep.
  template <typename Condition> static bool spin_until(Condition holds) {
    std::chrono::steady_clock::time_point deadline;
    for (unsigned spins = 1; !holds(); ++spins) {
      _mm_pause();
      if (spins % 128 != 0)
        continue;
      const auto now = std::chrono::steady_clock::now();
      if (spins == 128)
        deadline = now + spin_time;
      if (now >= deadline)
        return false;
      std::this_thread::yield();
    }
    return true;
  }

  template <typename Condition> void sleep_until(Condition holds) {
    ++sleepers_;
    for (int seen = changes_; !holds(); seen = changes_)
      changes_.wait(seen);
    --sleepers_;
  }

  /// Call after a sequentially consistent store that may make a condition hold.
  void notify() {
    if (sleepers_.load() == 0)
      return;
    ++changes_;
    changes_.notify_all();
  }

private:
  /// Waking a sleeping thread costs tens of microseconds, so an idle one first spins this long.
  static constexpr std::chrono::microseconds spin_time{300};

  std::atomic<unsigned> sleepers_ = 0;
  std::atomic<int> changes_ = 0; ///< Of the size that Linux can wait for directly.
};

} // namespace hcamp::detail::cpu

/// \file
/// One thread of a kernel, on a stack of its own. A debugger that steps over a barrier therefore
/// stays in that thread, and the sanitizers take it for a thread.
#pragma once

#include <hcamp/debug_kernel.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace hcamp::detail::fibres {

/// It must not move once it has run.
class fibre : public hcamp_debug_thread {
public:
  /// In place of a pause: the thread has not started, or has ended.
  static constexpr std::uint32_t idle = 0;

  /// `identity` is the thread that ThreadSanitizer takes it for, and otherwise null.
  fibre(const hcamp_debug_code& code, const void* arguments, std::span<std::byte> stack,
        void* identity);

  std::uint32_t pause() const { return pause_; }

  /// Starts the kernel or goes on with it, up to the next pause.
  void resume();
  /// From within the kernel.
  void suspend(std::uint32_t pause);

  /// Calls __tsan_acquire or __tsan_release on the thread's behalf.
  void announce(void (*event)(void*), void* address) const;

private:
  [[noreturn]] static void run_for_ever(fibre* self);
  void resume_with_sanitizer();

  const hcamp_debug_code& code_;
  const void* arguments_;
  std::byte* stack_;
  std::size_t stack_bytes_;
  void* suspended_at_; ///< The stack pointer of whichever is not running: this or its caller.
  void* identity_;
  std::uint32_t pause_ = idle;
};

} // namespace hcamp::detail::fibres

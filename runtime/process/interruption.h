/// \file
/// Lets a signal handler call exit(), as many programs do on Ctrl-C.
///
/// The interrupted code never goes on. It may hold a lock of the runtime or of the heap, or a
/// piece of a launch, and the kernel may be the very thing that does not end. So the exiting
/// thread is cut off from the runtime if it was inside it, or if work outlasts a short wait.
#pragma once

#include <chrono>

namespace hcamp::detail {

/// How long an exit from a signal handler waits for work.
constexpr std::chrono::seconds exit_patience{1};

/// Has exit() on the calling thread call notice_exit() before it destroys any static object.
void watch_for_exit() noexcept;
/// For code that runs at exit, outside any fork_guard.
void notice_exit() noexcept;
/// Whether notice_exit() has found the calling thread in a signal handler.
bool exits_from_handler() noexcept;

/// Whether the calling thread must not touch the runtime's state. Ask outside any fork_guard.
bool is_cut_off() noexcept;
/// Whether a destructor may wait for work and free memory. Ask outside any fork_guard.
bool may_clean_up() noexcept;

} // namespace hcamp::detail

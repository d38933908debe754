/// \file
/// Hands events to the file and the summary that the environment asks for. Thread-safe.
#pragma once

#include "trace/event.h"

#include <atomic>

namespace hcamp::detail::trace {

inline std::atomic<bool> is_recording = false;

inline bool is_on() noexcept { return is_recording.load(std::memory_order_relaxed); }

/// Reads HCAMP_TRACE and HCC_PROFILE.
void start();
/// Completes the file and prints the summary.
void finish() noexcept;
/// In the child of a fork: the trace is the parent's.
inline void abandon() noexcept { is_recording = false; }

/// `kind` is what the queue is called after its accelerator's path.
void record_on_queue(track& queue, const char* kind, event finished);
void record_on_thread(event finished);

} // namespace hcamp::detail::trace

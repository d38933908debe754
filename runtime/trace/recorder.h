/// \file
/// Hands events to the file and the summary that the environment asks for. Thread-safe.
#pragma once

#include "trace/event.h"

#include <atomic>

namespace hcamp::detail::trace {

inline std::atomic<bool> is_recording = false;

inline bool is_on() noexcept { return is_recording.load(std::memory_order_relaxed); }

/// Reads HCAMP_TRACE and HCC_PROFILE. The file is completed, and the summary printed, at exit.
void start();

/// `kind` is what the queue is called after its accelerator's path.
void record_on_queue(track& queue, const char* kind, event finished);
void record_on_thread(event finished);

} // namespace hcamp::detail::trace

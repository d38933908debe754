/// \file
/// The threads behind completion_future::then.
#pragma once

#include "devices/milestone.h"

#include <functional>

namespace hcamp::detail {

/// Runs the callback on another thread once the work has finished or failed. One queue's
/// callbacks start in the order of these calls. Each waits for the one before it to return, but
/// only briefly, since a callback may itself be waiting for a later one.
void call_after(milestone work, std::function<void()> callback);

/// As a callback that waits for no work, but as many run at a time as there are cores.
void start_task(std::function<void()> task);

/// Waits until every callback has returned. Does nothing if called by one.
void finish_callbacks() noexcept;

} // namespace hcamp::detail

/// \file
/// Takes the shared state through exit(). Handlers run newest first, so the moment at which one is
/// registered decides what it comes before.
#pragma once

namespace hcamp::detail {

/// For a program that exits from another thread than its first.
void finish_callbacks_at_exit();
/// Call when a part of a driver has started. It shuts down at exit, before static objects that are
/// older than it are destroyed.
void leave_gpus_at_exit();

} // namespace hcamp::detail

/// \file
/// Ends an exit() whose signal has interrupted malloc or free.
///
/// The heap then stays locked, and the first exit handler that frees memory waits for ever. A GPU's
/// driver has many of those, and so the runtime brings this risk to programs that had none.
#pragma once

namespace hcamp::detail {

/// For a thread within exit(). If the heap turns out to be locked, the remaining exit handlers get
/// a second, and then the process flushes its C streams and ends with the status that exit() got.
void end_exit_if_heap_is_locked() noexcept;

} // namespace hcamp::detail

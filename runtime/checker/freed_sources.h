/// \file
/// Notices views whose host memory the program has freed, as when it destroys or grows a vector.
#pragma once

#include "coherence/buffer.h"

namespace hcamp::detail::checker {

/// For a new buffer. Does nothing unless the program has checked kernels.
void watch_source(buffer& data);
/// Before the buffer is destroyed. Reports and drops results that would go to freed memory.
void forget_source(buffer& data);

/// Reports and throws if the memory has been freed.
void require_live_source(buffer& data, const hcamp_capture& capture, const hcamp_kernel& kernel);

} // namespace hcamp::detail::checker

/// \file
/// The part of C++ AMP that has no kernels in it: accelerators, futures and exceptions.
#pragma once
#pragma hcamp_ignore_user_macros

#include <hcamp/core/detail/restrictions.h>

#define HCAMP_DIALECT Concurrency
#include <hcamp/core/shared_names.h>
#undef HCAMP_DIALECT

#include <hcamp/amp/accelerator.h>
#include <hcamp/amp/accelerator_view.h>
#include <hcamp/amp/completion_future.h>

namespace Concurrency {

// Limits of Direct3D that programs size their own tables by. hcamp has neither.
const unsigned HLSL_MAX_NUM_BUFFERS = 64;
const unsigned MODULENAME_MAX_LENGTH = 1024;

/// Waits for all work and all callbacks. The runtime needs no shutting down, and stays usable.
inline void amp_uninitialize() { hcamp::detail::throw_if_failed(hcamp_finish_all()); }

} // namespace Concurrency

namespace concurrency = Concurrency;

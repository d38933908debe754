/// \file
/// C++ AMP 1.2, in the namespace Concurrency, also named concurrency.
#pragma once
#pragma hcamp_ignore_user_macros

#include "amprt.h"

#include <hcamp/core/detail/expected_headers.h>

#define HCAMP_DIALECT Concurrency
#define HCAMP_IN_HC 0
#include <hcamp/core/types.h>
#undef HCAMP_DIALECT
#undef HCAMP_IN_HC

#include <hcamp/amp/direct3d/debugging.h>
#include <hcamp/amp/direct3d/intrinsics.h>
#include <hcamp/amp/parallel_for_each.h>
#include <hcamp/amp/tiled_extent.h>
#include <hcamp/amp/tiled_index.h>

#ifdef HCAMP_MSVC_PRELUDE
#include <hcamp/msvc/detail/interop.h>
#else
#include <hcamp/amp/direct3d/interop.h>
#endif

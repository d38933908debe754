/// \file
/// The hc dialect: C++ AMP's types in the namespace hc, with tile sizes chosen at run time,
/// launches that give futures, and raw pointers in kernels.
#pragma once
#pragma hcamp_ignore_user_macros

#include <hcamp/core/detail/restrictions.h>

#include <hcamp/core/detail/expected_headers.h>

// Programs use these without including them, as the original header allowed.
#include <map>
#include <set>
#include <thread>

#include "hc_defines.h"
#include "hcc_features.hpp"

#ifndef __HC__
#define __HC__ [[hc]]
#endif
#ifndef __CPU__
#define __CPU__ [[cpu]]
#endif

#include <hcamp/hc/accelerator.h>
#include <hcamp/hc/accelerator_view.h>
#include <hcamp/hc/completion_future.h>

#define HCAMP_DIALECT hc
#define HCAMP_IN_HC 1
#include <hcamp/core/math_functions.h>
#include <hcamp/core/shared_names.h>
#include <hcamp/core/types.h>
#undef HCAMP_DIALECT
#undef HCAMP_IN_HC

#include <hcamp/hc/extra_atomics.h>
#include <hcamp/hc/parallel_for_each.h>
#include <hcamp/hc/tiled_extent.h>
#include <hcamp/hc/tiled_index.h>

#include <hcamp/hc/bits.h>
#include <hcamp/hc/c_library.h>
#include <hcamp/hc/group_segment.h>
#include <hcamp/hc/kalmar.h>
#include <hcamp/hc/lane_moves.h>
#include <hcamp/hc/packed_data.h>
#include <hcamp/hc/thread_control.h>
#include <hcamp/hc/wavefront.h>

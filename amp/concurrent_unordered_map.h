/// \file
/// PPL's concurrent_unordered_map, which has the interface of oneTBB's.
#pragma once
#pragma hcamp_ignore_user_macros

#include <oneapi/tbb/concurrent_unordered_map.h>

namespace Concurrency {
using tbb::concurrent_unordered_map;
} // namespace Concurrency

namespace concurrency = Concurrency;

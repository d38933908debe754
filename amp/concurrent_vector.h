/// \file
/// PPL's concurrent_vector, which has the interface of oneTBB's.
#pragma once
#pragma hcamp_ignore_user_macros

#include <oneapi/tbb/concurrent_vector.h>

namespace Concurrency {
using tbb::concurrent_vector;
} // namespace Concurrency

namespace concurrency = Concurrency;

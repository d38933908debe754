/// \file
/// PPL's concurrent_vector, which has the interface of oneTBB's.
#pragma once

#include <oneapi/tbb/concurrent_vector.h>

namespace Concurrency {
using tbb::concurrent_vector;
} // namespace Concurrency

namespace concurrency = Concurrency;

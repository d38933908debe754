/// \file
/// PPL's concurrent_queue, which has the interface of oneTBB's.
#pragma once
#pragma hcamp_ignore_user_macros

#include <oneapi/tbb/concurrent_queue.h>

namespace Concurrency {
using tbb::concurrent_queue;
} // namespace Concurrency

namespace concurrency = Concurrency;

/// \file
/// PPL's concurrent_queue, which has the interface of oneTBB's.
#pragma once

#include <oneapi/tbb/concurrent_queue.h>

namespace Concurrency {
using tbb::concurrent_queue;
} // namespace Concurrency

namespace concurrency = Concurrency;

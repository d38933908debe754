/// \file
/// A thread's clocks, and its way to give up.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#include <cstdint>
#include <cstdlib>

namespace hcamp {
namespace detail {

HCAMP_AMP inline std::uint64_t steady_ticks() { return __builtin_readsteadycounter(); }
HCAMP_CPU inline std::uint64_t steady_ticks() { return __builtin_readcyclecounter(); }

} // namespace detail
} // namespace hcamp

namespace hc {

/// In a kernel, ends the calling thread and makes the next wait throw a runtime_exception.
using ::abort;

/// Ticks at a constant rate, alike for all threads of an accelerator.
HCAMP_CPU_AMP inline std::uint64_t __clock_u64() { return hcamp::detail::steady_ticks(); }

/// Only the difference between two readings by one thread has a meaning.
HCAMP_CPU_AMP inline std::uint64_t __cycle_u64() { return __builtin_readcyclecounter(); }

} // namespace hc

/// \file
/// Starts and merges the copies of an accumulator, for each operation and size of element.
#pragma once

#include <hcamp/accumulators.h>

#include <cstddef>
#include <span>

namespace hcamp::detail::cpu {

/// Fills the copy with the value that the operation leaves all others unchanged by.
void clear_copy(const hcamp_accumulator& kind, std::span<std::byte> copy);

/// Atomically, it touches only the elements that the copy has updates for, from the lowest up.
void merge_copy(const hcamp_accumulator& kind, std::span<const std::byte> copy, std::byte* into,
                bool atomically);

} // namespace hcamp::detail::cpu

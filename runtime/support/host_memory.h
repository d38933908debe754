/// \file
/// Host memory that the runtime owns, aligned for any vector unit.
#pragma once

#include <hcamp/kernel_abi.h>

#include <boost/align/aligned_alloc.hpp>

#include <algorithm>
#include <cstddef>

namespace hcamp::detail {

/// Gives null if there is not enough memory.
inline std::byte* allocate_host_memory(std::size_t bytes) noexcept {
  return static_cast<std::byte*>(
      boost::alignment::aligned_alloc(HCAMP_BLOCK_ALIGNMENT, std::max<std::size_t>(bytes, 1)));
}

inline void free_host_memory(std::byte* memory) noexcept { boost::alignment::aligned_free(memory); }

} // namespace hcamp::detail

/// \file
/// The mapping of a launch onto a GPU's blocks. The plugin's nvptx/entry.cpp mirrors it.
#pragma once

#include <hcamp/kernel_abi.h>

#include <array>
#include <cstdint>
#include <optional>

namespace hcamp::detail::cuda {

using axes = std::array<unsigned, HCAMP_AXES>;

struct block_shape {
  axes threads; ///< Hardware threads in a block.
  axes blocks;
};

/// `flags` are the kernel's.
block_shape plain_shape(const hcamp_grid& grid, std::uint32_t flags);

/// Gives nothing if the coarse image cannot run the launch, or would leave the GPU half empty.
/// With no multiprocessors to fill, only the first counts.
std::optional<block_shape> coarse_shape(const hcamp_grid& grid, std::uint32_t flags,
                                        const hcamp_image& image, unsigned multiprocessors);

} // namespace hcamp::detail::cuda

/// \file
/// What an image says of how it runs a kernel's threads, and of the launches that it can serve.
#pragma once

#include <hcamp/kernel_abi.h>
#include <hcamp/ptx_mapping.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hcamp::detail::cuda {

/// See HCAMP_PTX_REQUIRES.
struct required_word {
  std::uint32_t offset = 0;
  std::uint32_t mask = 0;
  std::uint32_t value = 0;
};

/// See HCAMP_PTX_MAPPING.
struct mapping {
  explicit mapping(const hcamp_image& image);

  bool has(hcamp_ptx_flags flag) const { return (flags & flag) != 0; }
  bool serves(const hcamp_kernel& descriptor, const hcamp_grid& grid,
              std::span<const std::byte> arguments) const;

  std::array<unsigned, HCAMP_AXES> threads = {1, 1, 1};
  unsigned spacing = 1;
  unsigned tiles = 1;
  unsigned flags = 0;
  std::vector<required_word> requirements;
};

} // namespace hcamp::detail::cuda

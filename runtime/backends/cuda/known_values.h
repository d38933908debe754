/// \file
/// Makes constants of the numbers that a kernel loads from its argument block. The driver's
/// compiler can then unroll a loop over a radius, divide by a length and fold a stride.
#pragma once

#include "backends/cuda/mapping.h"

#include <string>

namespace hcamp::detail::cuda {

struct specialised_ptx {
  std::string text;
  std::vector<required_word> constants;
};

/// `is_steady` tells for each word of the arguments whether it may become a constant.
specialised_ptx with_known_values(std::string_view ptx, std::span<const std::byte> arguments,
                                  const std::vector<bool>& is_steady);

} // namespace hcamp::detail::cuda

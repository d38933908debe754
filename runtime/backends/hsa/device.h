/// \file
/// The `hsa:N` accelerators.
#pragma once

#include "backends/backend.h"
#include "backends/hsa/address_space.h"

namespace hcamp::detail::hsa {

std::unique_ptr<backend::device> make_device(context& gpu, address_space& memory,
                                             backend::properties properties);

/// As hcamp_image holds it: 0x90a for "gfx90a".
std::uint32_t processor_number(const std::string& name);

} // namespace hcamp::detail::hsa

/// \file
/// Lets the texture unit take a kernel's samples. Its weights have 8 bits, as Direct3D allows, so
/// the result is a second kernel with versions of its own, and a launch never has a choice.
#pragma once

#include "ir/kernel.h"

namespace hcamp::compiler::nvptx {

struct hardware_sampling {
  kernel_module kernel;
  std::uint32_t switch_offset; ///< See HCAMP_PTX_TEXTURE_UNIT.
  std::string notes;           ///< For the runtime, as lines of PTX.
};

/// Takes the samples of a view's first level whose texture and sampler are known at the launch, and
/// makes room for their texture objects in the argument block. Gives nothing if there are none.
std::optional<hardware_sampling> sample_in_hardware(const kernel_module& marked,
                                                    kernel_interface& interface);

} // namespace hcamp::compiler::nvptx

/// \file
/// Joins two images of a kernel: one for a box's whole tiles, and one for those that the extent
/// cuts short.
#pragma once

#include "ir/kernel.h"
#include "targets/cpu/isa/instruction_set.h"

namespace hcamp::compiler::cpu {

void add_cut_tiles(image& whole, image cut, const kernel_interface& interface,
                   const instruction_set& processor);

} // namespace hcamp::compiler::cpu

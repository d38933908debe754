/// \file
/// An index such as `x / 2`, `x | 1` or `x / 2 * 4 + 1` picks the same places in every group of
/// lanes, as where pixels share their colour. Two plain loads and a constant shuffle then serve.
#pragma once

#include "targets/cpu/widen/wide_access.h"

namespace hcamp::compiler::cpu {

/// The places are a guess, which is checked. `otherwise` runs where it fails.
llvm::Value* widen_by_period(const wide_access& access, llvm::Value* addresses,
                             wide_builder::emitter otherwise);

} // namespace hcamp::compiler::cpu

/// \file
/// The CPU target: scalar code for `ref`, and vector code for `simd` in several versions.
#pragma once

#include "ir/options.h"
#include "targets/target.h"

namespace hcamp::compiler::cpu {

/// A processor other than the baseline, as from `-march=`, gets the only vector version.
std::unique_ptr<target> make_target(llvm::StringRef triple, const options& settings,
                                    const host_settings& host);

} // namespace hcamp::compiler::cpu

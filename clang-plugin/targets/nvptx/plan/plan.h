/// \file
/// Decides which versions of a kernel a GPU gets. The runtime times them and keeps the best.
///
/// Expects: a kernel that prepare_for_mapping has seen.
#pragma once

#include "analysis/accesses.h"
#include "targets/nvptx/coarsening/mapping.h"

namespace hcamp::compiler::nvptx {

/// The first is the plain one. Of the safe bets, a first launch takes the earliest that it can.
std::vector<mapping> plan_versions(const access_analysis& kernel,
                                   const kernel_interface& interface);

/// For a kernel that is arranged by lanes.
mapping plan_wavefronts(const access_analysis& kernel, const kernel_interface& interface,
                        wavefront_layout layout);

/// Completes "a version in which ...".
std::string describe(const mapping& plan, const kernel_interface& interface);

} // namespace hcamp::compiler::nvptx

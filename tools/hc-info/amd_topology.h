/// \file
/// The nodes of AMD's kernel driver, read through libhsakmt. For a probe that never starts ROCr.
#pragma once

#include <llvm/Support/JSON.h>

namespace hcamp::info {

/// Throws if the library is missing or cannot open the driver.
llvm::json::Array read_amd_topology();

} // namespace hcamp::info

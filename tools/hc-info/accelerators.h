/// \file
/// What hcamp's runtime finds. For a probe.
#pragma once

#include <llvm/Support/JSON.h>

namespace hcamp::info {

/// The report's "accelerators", "absent" and first "problems".
llvm::json::Object list_accelerators();

} // namespace hcamp::info

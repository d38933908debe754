/// \file
/// The driver's part in making and using precompiled headers.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace hcamp::driver {

/// Whether all files of Clang's command are headers, so that there is nothing to link.
bool only_precompiles(llvm::ArrayRef<std::string> for_clang);

/// Clang takes `-include a.h` to mean `a.h.pch` or `a.h.gch`, if there is one, but only for a
/// command's first `-include`. This does the same for the user's first, which a prelude may
/// precede.
void prefer_precompiled_include(std::vector<std::string>& for_clang);

} // namespace hcamp::driver

/// \file
/// MSBuild's `Condition` attributes.
#pragma once

#include "properties.h"

namespace hcamp::vs {

/// An empty condition holds. `Exists` starts from `folder`.
bool holds(llvm::StringRef condition, const path& folder, const value_table& properties,
           const value_table* metadata);

} // namespace hcamp::vs

/// \file
/// Tells the runtime of a version's mapping, in the lines that hcamp/ptx_mapping.h describes.
#pragma once

#include "targets/nvptx/coarsening/mapping.h"

namespace hcamp::compiler::nvptx {

void note_mapping(llvm::Module& module, const mapping& plan,
                  llvm::ArrayRef<requirement> requirements);

} // namespace hcamp::compiler::nvptx

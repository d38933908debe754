/// \file
/// Links an AMD object file into the shared object that ROCr loads.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace hcamp::compiler::amdgpu {

/// Ends the compilation with the linker's message if a symbol is undefined or LLD fails.
std::string link_code_object(llvm::StringRef object, llvm::StringRef lld);

} // namespace hcamp::compiler::amdgpu

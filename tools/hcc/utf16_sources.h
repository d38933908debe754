/// \file
/// Sources that Visual Studio saved as UTF-16, which Clang does not read.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace hcamp::driver {

/// The arguments that make Clang read a UTF-8 copy of each such file, under the file's own name.
llvm::Expected<std::vector<std::string>> remap_utf16_sources(llvm::ArrayRef<std::string> files);

} // namespace hcamp::driver

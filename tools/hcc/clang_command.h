/// \file
/// The arguments that make stock Clang compile and link the dialects.
#pragma once

#include "command_line.h"

namespace hcamp::driver {

/// `prefix` is the folder that holds hcamp's bin/, include/ and lib/.
llvm::Expected<std::vector<std::string>> clang_arguments(const command_line& line,
                                                         llvm::StringRef prefix);

} // namespace hcamp::driver

/// \file
/// The arguments that make stock Clang compile and link the dialects.
#pragma once

#include "command_line.h"

namespace hcamp::driver {

/// `program` is the real path of hcc.
llvm::Expected<std::vector<std::string>> clang_arguments(const command_line& line,
                                                         llvm::StringRef program);

/// The linker that Clang would run if hcamp-ld did not stand in for it.
std::string real_linker(const command_line& line);

} // namespace hcamp::driver

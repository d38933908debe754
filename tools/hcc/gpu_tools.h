/// \file
/// Finds the files that code for GPUs needs. hcc and hcamp-ld each look on their own machine.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace hcamp::driver {

/// Gives an empty path if there is no toolkit in the usual places, or if the name is empty.
llvm::Expected<std::string> find_libdevice(const std::optional<std::string>& named_toolkit);
/// Looks in the usual places unless it is given a folder.
llvm::Expected<std::string> find_ocml(const std::optional<std::string>& named_folder);
llvm::Expected<std::string> find_lld();

} // namespace hcamp::driver

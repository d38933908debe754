/// \file
/// The options and environment variables of the original compiler that have no effect here.
#pragma once

#include <llvm/Option/Arg.h>

#include <string>
#include <vector>

namespace hcamp::driver {

/// Gives whether the option is to be dropped, with a warning if something is lost by that.
bool take_old_option(const llvm::opt::Arg& argument, std::vector<std::string>& warnings);

/// Warns of each variable that is set and asks for what hcc cannot do.
void check_old_variables(std::vector<std::string>& warnings);

} // namespace hcamp::driver

/// \file
/// Those of Clang's options that hcamp cannot serve, and those that reach only the host's code.
#pragma once

#include "command_line.h"

#include <llvm/Option/Arg.h>

namespace hcamp::driver {

class option_limits {
public:
  /// Gives true if Clang must not see the option.
  bool take(const llvm::opt::Arg& argument, command_line& line);
  /// After the last option. Adds to `line` the warnings for files with kernels.
  llvm::Error finish(command_line& line) const;

private:
  std::vector<std::string> host_only_;
  std::vector<std::string> restraints_; ///< They ask for less optimisation.
  // The name of one option of each kind, if there is any.
  std::string other_processor_;
  std::string instrument_;
  std::string profiling_;
  std::string static_link_;
  bool maps_coverage_ = false;
  bool stops_before_link_ = false;
};

} // namespace hcamp::driver

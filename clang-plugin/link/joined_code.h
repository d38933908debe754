/// \file
/// Joins the IR of a program's object files, and finishes the kernels that had to wait for that.
#pragma once

#include "link/portable_code.h"

namespace hcamp::compiler::linking {

class joined_code {
public:
  static llvm::Expected<joined_code> join(std::vector<portable_code> parts);

  /// The symbols of the functions that kernels reach and no part defines.
  std::vector<std::string> missing_functions() const;

  /// Gives the contents of object files that define the kernels' descriptors. Fails, with the
  /// kernel's line, if one reaches what the front end would have refused within one file.
  llvm::Expected<std::vector<std::string>> finish(llvm::raw_ostream& warnings) const;

private:
  std::unique_ptr<llvm::Module> module_;
  std::vector<portable_code> parts_; ///< Without their modules.
};

} // namespace hcamp::compiler::linking

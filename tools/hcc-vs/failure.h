/// \file
/// The two ways in which a project is not built. The other projects still are.
#pragma once

#include <llvm/ADT/Twine.h>

#include <stdexcept>

namespace hcamp::vs {

/// A file is missing or malformed, so Visual Studio would fail too.
struct bad_input : std::runtime_error {
  explicit bad_input(const llvm::Twine& cause) : runtime_error(cause.str()) {}
};

/// The project is sound, but cannot work here.
struct unsupported : std::runtime_error {
  explicit unsupported(const llvm::Twine& reason) : runtime_error(reason.str()) {}
};

} // namespace hcamp::vs

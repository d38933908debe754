/// \file
/// Files that live in memory and that Clang inherits, so that nothing is left to clean up.
#pragma once

#include <llvm/Support/Error.h>

#include <sys/mman.h>

namespace hcamp::driver {

/// Gives the file's path.
inline llvm::Expected<std::string> make_memory_file(llvm::StringRef contents) {
  const int file = memfd_create("hcc", 0);
  if (file < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  llvm::raw_fd_ostream(file, /*shouldClose=*/false) << contents;
  return "/proc/self/fd/" + std::to_string(file);
}

} // namespace hcamp::driver

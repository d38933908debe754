/// \file
/// How an object file names the sources of its kernels, so that it holds no path of the machine
/// that built it unless the user asks for debug information.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace clang {
class CodeGenOptions;
class LangOptions;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace hcamp::compiler {

/// As `__FILE__` would be.
std::string mapped_path(llvm::StringRef path, const clang::LangOptions& language);

/// An absolute path that no option maps loses the folders that it shares with the working
/// directory, or all of them if that leads more than two levels up.
std::string short_path(llvm::StringRef path, const clang::LangOptions& language);

/// Both rename the files in the kernel pass's line tables and annotations.
void shorten_paths(llvm::Module& module, const clang::LangOptions& language);
void map_debug_paths(llvm::Module& module, const clang::CodeGenOptions& host);

} // namespace hcamp::compiler

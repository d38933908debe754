/// \file
/// What hcamp keeps in a precompiled header beside Clang's own contents. An attachment is a source
/// buffer, which Clang stores compressed and reads on demand, and a macro says where it is. So the
/// header stays one ordinary file for build systems and caches.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <optional>

namespace clang {
class CompilerInstance;
class Preprocessor;
} // namespace clang

namespace hcamp::compiler::precompiled {

bool is_being_made(const clang::CompilerInstance& compiler);
bool is_in_use(clang::CompilerInstance& compiler);

struct attachment {
  llvm::StringRef bytes;
  clang::SourceLocation place;
};

/// The name of the attachment that is the kernel pass's own precompiled header.
constexpr llvm::StringLiteral kernel_side = "kernel_side";

/// Its place is the next offset of the source manager.
void attach(llvm::StringRef name, llvm::StringRef bytes, clang::Preprocessor& preprocessor);
std::optional<attachment> find_attachment(llvm::StringRef name, clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler::precompiled

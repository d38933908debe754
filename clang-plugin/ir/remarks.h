/// \file
/// Tells the user how a kernel was compiled, through the context's diagnostic handler.
///
/// A remark's extra arguments are the places that it could be shown at, best first. The handler
/// takes the first that is in the user's own code.
#pragma once

#include <llvm/ADT/Twine.h>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace hcamp::compiler {

/// What `-Rpass=` must match.
constexpr const char* remark_source = "hcamp";

enum class verdict : std::uint8_t { passed, missed };

void remark_on(const llvm::Instruction& instruction, verdict kind, const llvm::Twine& text);

/// Shown at the kernel's first line or, for a region that follows a barrier, at its first effect.
void remark_on(const llvm::Function& region, bool follows_barrier, verdict kind,
               const llvm::Twine& text);

} // namespace hcamp::compiler

/// \file
/// The names of the passes, by which a user prints the IR after one or skips it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace llvm {
class Module;
} // namespace llvm

namespace hcamp::compiler {

enum class pass : std::uint8_t {
#define NEEDED(name, purpose) name,
#define OPTIONAL NEEDED
#include "ir/passes.def"
};

llvm::StringRef name_of(pass which);

/// For a planner, which must not count on a pass that the user or the kernel's size rules out.
bool is_enabled(pass which);

bool is_printed(pass which);
bool prints_any_pass();

/// Does the pass's work on the module, unless it is skipped. It shows in `-ftime-trace`.
void run(pass which, const llvm::Module& module, llvm::function_ref<void()> work);

} // namespace hcamp::compiler

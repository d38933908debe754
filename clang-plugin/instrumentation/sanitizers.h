/// \file
/// What Clang's sanitizers put into a kernel's IR, and what they still have to do to its code.
#pragma once

#include <llvm/IR/Module.h>

namespace hcamp::compiler {

/// Whether Clang has added it for UndefinedBehaviorSanitizer or `-ftrapv`.
inline bool serves_sanitizer(const llvm::Instruction& instruction) {
  return instruction.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

/// Takes the tests for undefined behaviour out of unoptimised IR.
void remove_sanitizer_tests(llvm::Module& module);
/// Leaves only those of arithmetic that overflows.
void remove_all_but_overflow_tests(llvm::Function& function);

/// Hides the instruction's accesses from AddressSanitizer and ThreadSanitizer.
void hide_from_sanitizers(llvm::Instruction& instruction);

/// Runs those two on the functions that ask for them. Within a file, Clang does that.
void instrument_accesses(llvm::Module& module);

} // namespace hcamp::compiler

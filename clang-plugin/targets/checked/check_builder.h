/// \file
/// Writes a kernel's calls to the checker's runtime, and what it does with the answers.
#pragma once

#include "targets/checked/code_description.h"
#include "targets/checked/source_map.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::checker {

/// Writes code before one instruction, at the user's line so that a debugger stops there.
class check_builder : public llvm::IRBuilder<> {
public:
  check_builder(llvm::Instruction& before, const llvm::DILocation* place, const source_map& source,
                code_description& description);

  llvm::Value* thread() const { return before_.getFunction()->getArg(1); }

  llvm::Value* tile_memory();
  llvm::ConstantInt* add_site(site details);
  llvm::Value* as_word(llvm::Value* value);

  /// With a `fixed_count`, the function is variadic. Gives the verdict.
  llvm::CallInst* call_runtime(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments,
                               std::optional<std::size_t> fixed_count = std::nullopt);

  /// Does what the runtime's answer asks for.
  void obey(llvm::Value* verdict);

  void report_if(llvm::Value* is_wrong, site details, llvm::Value* base,
                 llvm::ArrayRef<llvm::Value*> values);

private:
  void move_to(llvm::Instruction* next);

  /// Goes on in a new block, and gives its terminator.
  llvm::Instruction* rarely(llvm::Value* condition);

  llvm::Instruction& before_;
  const source_map& source_;
  code_description& description_;
  const llvm::DILocation* place_;
};

} // namespace hcamp::compiler::checker

/// \file
/// Keeps the user's variables in memory, where a debugger finds them although the code is
/// optimised and cut at its barriers.
///
/// Those without pointers never leave memory. The others must go to registers, where their
/// addresses can be traced, and get a copy in memory that is only written.
#pragma once

#include "targets/checked/source_map.h"

#include <llvm/IR/ValueHandle.h>

namespace hcamp::compiler::checker {

/// Expects: unoptimised IR. Also drops the library's variables.
void pin_variables(llvm::Module& module, const source_map& source);

/// The variables of one flat kernel.
class debug_variables {
public:
  /// Before the argument block is bound, which may take the kernel object apart.
  explicit debug_variables(llvm::Function& body);

  /// Takes all variables out of the debug information, which optimisers would rewrite.
  void detach();
  /// For a variable that has been detached.
  std::string name_of(const llvm::Value& storage) const;
  /// Each storage is about to go. Its variables lie at its offset from the pointer in `slot`.
  void move(const llvm::DenseMap<const llvm::Value*, std::uint64_t>& offsets,
            llvm::AllocaInst& slot);
  /// Declares the variables that have moved.
  void attach(llvm::Function& body);

private:
  struct entry {
    llvm::DILocalVariable* variable;
    llvm::DIExpression* expression;
    const llvm::DILocation* place;
    llvm::WeakTrackingVH storage;
    bool has_moved = false;
  };

  llvm::AllocaInst* add_copy(llvm::DILocalVariable* variable, const llvm::DILocation* place);

  llvm::Function& body_;
  std::vector<entry> entries_;
  std::vector<std::pair<llvm::DILocalVariable*, const llvm::DILocation*>> kernel_pointers_;
};

/// Keeps a local in memory, with all of its stores, until unpin_all.
void pin(llvm::Value& storage, llvm::Instruction& before);
bool is_pin(const llvm::User& user);
void unpin_all(llvm::Module& module);

llvm::SmallVector<llvm::DbgVariableRecord*> variable_records(llvm::Function& function);
bool has_pointer(const llvm::Type* type);

} // namespace hcamp::compiler::checker

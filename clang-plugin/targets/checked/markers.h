/// \file
/// Records indices, extents and divisors in calls, before inlining and folding lose them.
///
/// Expects: unoptimised IR. The library's indexing functions are known by their names, so that
/// the headers carry nothing for the checker.
/// Ensures: the markers below are in place, and no address is assumed to be in bounds.
#pragma once

#include "targets/checked/source_map.h"

#include <hcamp/checked_kernel.h>

#include <llvm/IR/Instructions.h>

namespace hcamp::compiler::checker {

/// `ptr (ptr element, i32 kind, i64 values...)`: gives the address back. The index is wrong only
/// if the element is accessed, since `&view[size]` is a common way to write an end.
constexpr llvm::StringLiteral element_marker = "hcamp.element";
/// The same for a condition that must hold at once. The pointer, if any, is to the data.
constexpr llvm::StringLiteral condition_marker = "hcamp.condition";

/// A call of either. The values are those that hcamp_check_kind lists, or a division's operands.
struct marker {
  static std::optional<marker> of(llvm::Value* value, llvm::StringRef name);

  llvm::Value* address() const { return call->getArgOperand(0); }
  hcamp_check_kind kind() const;
  llvm::SmallVector<llvm::Value*> values() const {
    return llvm::SmallVector<llvm::Value*>(llvm::drop_begin(call->args(), 2));
  }

  llvm::CallInst* call;
};

void add_markers(llvm::Module& module, const source_map& source);

} // namespace hcamp::compiler::checker

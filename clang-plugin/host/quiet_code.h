/// \file
/// Code is quiet if it neither calls the runtime, nor changes a view, nor synchronises with another
/// thread. No data can move under it: a thread that launched a kernel on the same elements
/// meanwhile would be racing with it.
#pragma once

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace hcamp::compiler::host {

class quiet_code {
public:
  bool contains(const llvm::Instruction& instruction) { return contains(instruction, 0); }

private:
  bool contains(const llvm::Instruction& instruction, unsigned depth);
  bool contains(const llvm::Function& function, unsigned depth);

  llvm::DenseMap<const llvm::Function*, bool> functions_;
};

} // namespace hcamp::compiler::host

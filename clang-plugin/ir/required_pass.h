/// \file
/// Lets a function stand among the host's passes, and run even if they do not optimise.
#pragma once

#include <llvm/IR/PassManager.h>

#include <functional>

namespace hcamp::compiler {

struct required_pass : llvm::PassInfoMixin<required_pass> {
  explicit required_pass(std::function<void(llvm::Module&)> given) : work(std::move(given)) {}

  llvm::PreservedAnalyses run(llvm::Module& module,
                              llvm::ModuleAnalysisManager& /*analyses*/) const {
    work(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(llvm::Module&)> work;
};

} // namespace hcamp::compiler

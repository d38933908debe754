/// \file
/// LLVM's analyses of a function's loops and addresses, outside a pass manager.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace hcamp::compiler {

/// For a function whose control flow does not change meanwhile.
class loop_analysis {
public:
  explicit loop_analysis(llvm::Function& function)
      : dominators_(function), loops_(dominators_), library_(no_library_), assumptions_(function),
        evolution_(function, library_, assumptions_, dominators_, loops_),
        basic_aliases_(function.getDataLayout(), function, library_, assumptions_, &dominators_),
        aliases_(library_) {
    aliases_.addAAResult(basic_aliases_);
  }

  const llvm::LoopInfo& loops() const { return loops_; }
  llvm::ScalarEvolution& evolution() { return evolution_; }
  llvm::AAResults& aliases() { return aliases_; }

private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::TargetLibraryInfoImpl no_library_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::ScalarEvolution evolution_;
  llvm::BasicAAResult basic_aliases_;
  llvm::AAResults aliases_;
};

} // namespace hcamp::compiler

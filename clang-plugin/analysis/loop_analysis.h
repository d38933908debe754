/// \file
/// LLVM's analyses of a function's loops and addresses, outside a pass manager.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace hcamp::compiler {

/// For a function whose control flow does not change meanwhile.
class scalar_analysis {
public:
  scalar_analysis(llvm::Function& function, llvm::DominatorTree& dominators, llvm::LoopInfo& loops)
      : library_(no_library_), assumptions_(function),
        evolution_(function, library_, assumptions_, dominators, loops),
        basic_aliases_(function.getDataLayout(), function, library_, assumptions_, &dominators),
        aliases_(library_), dominators_(dominators), loops_(loops) {
    aliases_.addAAResult(basic_aliases_);
  }

  llvm::ScalarEvolution& evolution() { return evolution_; }
  llvm::AAResults& aliases() { return aliases_; }
  /// For an innermost loop.
  std::unique_ptr<llvm::LoopAccessInfo> dependences_in(llvm::Loop& loop) {
    return std::make_unique<llvm::LoopAccessInfo>(&loop, &evolution_, nullptr, &library_, &aliases_,
                                                  &dominators_, &loops_);
  }

private:
  llvm::TargetLibraryInfoImpl no_library_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::ScalarEvolution evolution_;
  llvm::BasicAAResult basic_aliases_;
  llvm::AAResults aliases_;
  llvm::DominatorTree& dominators_;
  llvm::LoopInfo& loops_;
};

/// The same, with loops of its own, for a function that need not be normalised.
class loop_analysis {
public:
  explicit loop_analysis(llvm::Function& function)
      : dominators_(function), loops_(dominators_), scalars_(function, dominators_, loops_) {}

  const llvm::LoopInfo& loops() const { return loops_; }
  llvm::ScalarEvolution& evolution() { return scalars_.evolution(); }
  llvm::AAResults& aliases() { return scalars_.aliases(); }

private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  scalar_analysis scalars_;
};

} // namespace hcamp::compiler

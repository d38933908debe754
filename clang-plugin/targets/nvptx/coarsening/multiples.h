/// \file
/// Proves addresses to be aligned, given that a launch's views and captured numbers are.
#pragma once

#include "targets/nvptx/coarsening/linear_form.h"
#include "targets/nvptx/coarsening/mapping.h"

#include <llvm/ADT/DenseMap.h>

namespace hcamp::compiler::nvptx {

class multiple_prover {
public:
  /// The first thread's position along x is a multiple of `neighbours`. What the proofs assume
  /// goes to `assumed`: only the addresses of data, unless `may_assume_numbers`.
  multiple_prover(const llvm::Function& body, unsigned neighbours, bool may_assume_numbers,
                  std::vector<requirement>& assumed)
      : body_(body), neighbours_(neighbours), may_assume_numbers_(may_assume_numbers),
        assumed_(assumed) {}

  /// `divisor` is a power of two. A proof that fails assumes nothing.
  bool is_multiple(const linear_form::term_map& sum, unsigned divisor);

private:
  bool prove(const llvm::Value* value, unsigned divisor);
  bool prove_from_operands(const llvm::Instruction& instruction, unsigned divisor);
  bool attempt(llvm::function_ref<bool()> proof);

  const llvm::Function& body_;
  unsigned neighbours_;
  bool may_assume_numbers_;
  std::vector<requirement>& assumed_;
  llvm::DenseMap<const llvm::Value*, unsigned> hypotheses_; ///< For the phis under examination.
  unsigned steps_left_ = 0;
};

} // namespace hcamp::compiler::nvptx

#include "targets/nvptx/tile_addresses.h"

#include "analysis/accesses.h"
#include "analysis/roots.h"
#include "targets/nvptx/coarsening/linear_form.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::nvptx {
namespace {

/// A variable, and multiples of instructions by their numbers, whose order is the same in each run.
using tile_base =
    std::pair<const llvm::Value*, std::map<std::pair<unsigned, extension>, std::uint32_t>>;

struct offset_access {
  llvm::Instruction* instruction;
  std::int32_t offset;
};

class address_sharer {
public:
  explicit address_sharer(llvm::Function& entry) : dominators_(entry), loops_(dominators_) {
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&entry))
      for (llvm::Instruction& instruction : *block) {
        numbers_[&instruction] = in_order_.size();
        in_order_.push_back(&instruction);
        add(instruction);
      }
  }

  void run() {
    for (const auto& [base, accesses] : groups_) {
      const auto start_of = [](const offset_access& use) {
        return accessed_address(*use.instruction)->stripInBoundsConstantOffsets();
      };
      if (!llvm::all_equal(llvm::map_range(accesses, start_of)))
        share(base, accesses);
    }
  }

private:
  /// An address that moves with its loop is left to strength reduction.
  void add(llvm::Instruction& instruction) {
    const llvm::Value* const address = accessed_address(instruction);
    if (address == nullptr || !is_tile_memory(without_offsets(address)))
      return;
    const linear_form form(*address, extension::low_32_bits, instruction.getDataLayout());
    const llvm::Loop* const loop = loops_.getLoopFor(instruction.getParent());
    tile_base base(without_offsets(address), {});
    for (const auto& [term, factor] : form.terms) {
      const auto [value, reading] = term;
      if (value == base.first)
        continue;
      if (!value->getType()->isIntegerTy() || !numbers_.contains(value) ||
          (loop != nullptr && !loop->isLoopInvariant(value)))
        return;
      base.second[{numbers_[value], reading}] = factor;
    }
    // The base must be within 2 GiB of the variable.
    if (const auto offset = static_cast<std::int32_t>(form.constant); llvm::isInt<24>(offset))
      groups_[base].push_back({&instruction, offset});
  }

  void share(const tile_base& base, llvm::ArrayRef<offset_access> accesses) {
    llvm::Instruction* first = accesses.front().instruction;
    for (const offset_access& use : accesses)
      first = dominators_.findNearestCommonDominator(first, use.instruction);
    llvm::IRBuilder<> builder(first);
    llvm::Value* sum = builder.getInt32(0);
    for (const auto& [term, factor] : base.second) {
      llvm::Value* const word = builder.CreateIntCast(in_order_[term.first], builder.getInt32Ty(),
                                                      term.second != extension::zero);
      sum = builder.CreateAdd(builder.CreateMul(word, builder.getInt32(factor)), sum);
    }
    llvm::Value* const start = builder.CreatePtrAdd(const_cast<llvm::Value*>(base.first), sum);
    for (const auto& [instruction, offset] : accesses) {
      builder.SetInsertPoint(instruction);
      instruction->setOperand(llvm::isa<llvm::StoreInst>(instruction) ? 1 : 0,
                              builder.CreatePtrAdd(start, builder.getInt64(offset)));
    }
  }

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::Instruction*> in_order_;
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
  llvm::MapVector<tile_base, std::vector<offset_access>, std::map<tile_base, unsigned>> groups_;
};

} // namespace

void share_tile_addresses(llvm::Function& entry) { address_sharer(entry).run(); }

} // namespace hcamp::compiler::nvptx

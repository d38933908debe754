#include "targets/cpu/finish/mask_splitting.h"

#include "ir/primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

using namespace llvm::PatternMatch;
using llvm::Instruction;
using llvm::Value;

class mask_splitter {
public:
  mask_splitter(llvm::Function& function, unsigned register_lanes)
      : function_(function), builder_(function.getContext()), register_lanes_(register_lanes) {}

  void run() {
    llvm::SmallVector<Instruction*> original;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function_))
      llvm::append_range(original, llvm::make_pointer_range(*block));
    for (Instruction* instruction : original)
      for (unsigned number = 0; number < piece_count(*instruction); ++number) {
        Value* const made = make_piece(*instruction, number);
        pieces_[instruction].push_back(made);
      }
    // Backwards, so that a test still finds its mask behind the cast.
    for (Instruction* instruction : llvm::reverse(original)) {
      if (auto* const phi = llvm::dyn_cast<llvm::PHINode>(instruction))
        connect(*phi);
      else if (!test_whole_mask(*instruction))
        join_operands(*instruction);
    }
  }

private:
  llvm::Type* mask_type(unsigned registers) {
    return llvm::FixedVectorType::get(builder_.getInt1Ty(), registers * register_lanes_);
  }

  unsigned piece_count(const Value& value) { return value.getType() == mask_type(2) ? 2 : 0; }

  Value* piece(Value* value, unsigned number) {
    if (const auto known = pieces_.find(value); known != pieces_.end())
      return known->second[number];
    return value->getType()->isVectorTy() ? slice(value, number) : value;
  }

  Value* slice(Value* vector, unsigned number) {
    return builder_.CreateShuffleVector(
        vector, llvm::createSequentialMask(number * register_lanes_, register_lanes_, 0));
  }

  Value* make_piece(Instruction& mask, unsigned number) {
    builder_.SetInsertPoint(&mask);
    if (llvm::isa<llvm::PHINode>(mask))
      return builder_.CreatePHI(mask_type(1), mask.getNumOperands());
    if (Value* const everywhere = llvm::getSplatValue(&mask))
      return builder_.CreateVectorSplat(register_lanes_, everywhere);
    if (!llvm::isa<llvm::BinaryOperator, llvm::CmpInst, llvm::SelectInst, llvm::FreezeInst>(mask)) {
      builder_.SetInsertPoint(mask.getNextNode());
      return slice(&mask, number);
    }
    Instruction* const copy = mask.clone();
    copy->mutateType(mask_type(1));
    for (llvm::Use& operand : copy->operands())
      operand.set(piece(operand, number));
    return builder_.Insert(copy);
  }

  void connect(llvm::PHINode& phi) {
    for (unsigned number = 0; number < piece_count(phi); ++number)
      for (const auto& [value, block] : llvm::zip(phi.incoming_values(), phi.blocks())) {
        builder_.SetInsertPoint(block->getTerminator());
        llvm::cast<llvm::PHINode>(piece(&phi, number))->addIncoming(piece(value, number), block);
      }
  }

  void join_operands(Instruction& user) {
    builder_.SetInsertPoint(&user);
    for (llvm::Use& operand : user.operands())
      if (const auto known = pieces_.find(operand); known != pieces_.end())
        operand.set(llvm::concatenateVectors(builder_, known->second));
  }

  /// "Any" and "all" fold the pieces into one.
  bool test_whole_mask(Instruction& test) {
    llvm::CmpInst::Predicate predicate{};
    Value* mask = nullptr;
    const llvm::APInt* bits = nullptr;
    if (!match(&test, m_ICmp(predicate, m_BitCast(m_Value(mask)), m_APInt(bits))) ||
        !pieces_.contains(mask) || !test.getType()->isIntegerTy() ||
        !llvm::ICmpInst::isEquality(predicate) || !(bits->isZero() || bits->isAllOnes()))
      return false;
    builder_.SetInsertPoint(&test);
    Value* const folded =
        bits->isZero() ? builder_.CreateOr(pieces_[mask]) : builder_.CreateAnd(pieces_[mask]);
    Value* const lanes = builder_.CreateBitCast(folded, builder_.getIntNTy(register_lanes_));
    primitive::replace(
        test, builder_.CreateICmp(predicate, lanes, builder_.getInt(bits->trunc(register_lanes_))));
    return true;
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  unsigned register_lanes_;
  llvm::DenseMap<Value*, llvm::SmallVector<Value*, 2>> pieces_;
};

} // namespace

void split_masks(llvm::Function& function, unsigned register_lanes) {
  mask_splitter(function, register_lanes).run();
}

} // namespace hcamp::compiler::cpu

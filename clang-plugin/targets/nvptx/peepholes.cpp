#include "targets/nvptx/peepholes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace hcamp::compiler::nvptx {
namespace {

using namespace llvm::PatternMatch;

/// Replaces an operation by PTX that LLVM cannot see through.
void spell_out(llvm::Instruction& operation, llvm::StringRef text, llvm::StringRef constraints,
               llvm::ArrayRef<llvm::Value*> operands) {
  const auto types = llvm::map_to_vector(operands, std::mem_fn(&llvm::Value::getType));
  auto* const code =
      llvm::InlineAsm::get(llvm::FunctionType::get(operation.getType(), types, false), text,
                           constraints, /*hasSideEffects=*/false);
  llvm::CallInst* const result = llvm::IRBuilder<>(&operation).CreateCall(code, operands);
  result->setDoesNotAccessMemory();
  result->addFnAttr(llvm::Attribute::WillReturn);
  operation.replaceAllUsesWith(result);
}

/// A row times a pitch is one instruction, which LLVM finds only if both are extended alike, and in
/// that block. In a kernel with loops, strength reduction must still see the product.
void multiply_narrow_values(llvm::Instruction& product, bool has_loops) {
  const auto fits_word = [&](const llvm::Value* factor) {
    return !llvm::isa<llvm::Constant>(factor) &&
           llvm::ComputeMaxSignificantBits(factor, product.getDataLayout()) <= 32;
  };
  if (product.getOpcode() != llvm::Instruction::Mul || !product.getType()->isIntegerTy(64) ||
      !llvm::all_of(product.operand_values(), fits_word))
    return;
  llvm::IRBuilder<> builder(&product);
  std::array<llvm::Value*, 2> words{};
  for (const auto& [factor, word] : llvm::zip(product.operands(), words)) {
    llvm::Value* narrow = factor;
    match(factor.get(), m_SExtLike(m_Value(narrow)));
    word = builder.CreateSExtOrTrunc(narrow, builder.getInt32Ty());
    if (narrow != factor)
      factor = builder.CreateSExt(narrow, product.getType());
  }
  if (!has_loops)
    spell_out(product, "mul.wide.s32 $0, $1, $2;", "=l,r,r", words);
}

/// Testing a loop's count before its step keeps two counts alive too.
void compare_next_count(llvm::Instruction& test) {
  llvm::ICmpInst::Predicate predicate{};
  llvm::Value* count = nullptr;
  const llvm::APInt* limit = nullptr;
  if (!match(&test, m_ICmp(predicate, m_Value(count), m_APInt(limit))) ||
      !llvm::isa<llvm::PHINode>(count) || predicate != llvm::ICmpInst::ICMP_ULT ||
      limit->isMaxValue() ||
      !llvm::isKnownNonNegative(count, llvm::SimplifyQuery(test.getDataLayout(), &test)))
    return;
  for (llvm::Value* next : llvm::cast<llvm::PHINode>(count)->incoming_values()) {
    auto* const step = llvm::dyn_cast<llvm::Instruction>(next);
    if (!match(next, m_Add(m_Specific(count), m_One())) || step->getParent() != test.getParent() ||
        !step->comesBefore(&test))
      continue;
    step->setHasNoSignedWrap(false);
    test.setOperand(0, step);
    test.setOperand(1, llvm::ConstantInt::get(count->getType(), *limit + 1));
    // Strength reduction leaves a count as it is only if its test is the loop's one way out.
    if (count->hasOneUse() && count->getType()->isIntegerTy(32) &&
        llvm::none_of(test.users(), llvm::IsaPred<llvm::BranchInst>))
      spell_out(*step, "add.s32 $0, $1, 1;", "=r,r", count);
    return;
  }
}

/// A loop's condition often has a product that its body needs again in the next round.
void carry_product(llvm::Instruction& product) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  const bool is_negated = match(&product, m_c_FMul(m_Value(left), m_FNeg(m_Value(right))));
  if (!is_negated && !match(&product, m_FMul(m_Value(left), m_Value(right))))
    return;
  llvm::BasicBlock* const loop = product.getParent();
  const auto is_carried = [loop](const llvm::Value* value) {
    const auto* const phi = llvm::dyn_cast<llvm::PHINode>(value);
    return phi != nullptr && phi->getParent() == loop && phi->getNumIncomingValues() == 2;
  };
  if (!is_carried(left) || !is_carried(right) ||
      !llvm::is_contained(llvm::predecessors(loop), loop))
    return;
  const auto factors_from = [&](const llvm::BasicBlock* block) {
    return std::pair(left->DoPHITranslation(loop, block), right->DoPHITranslation(loop, block));
  };
  const auto next = llvm::find_if(*loop, [&, factors = factors_from(loop)](llvm::Value& other) {
    return match(&other, m_c_FMul(m_Specific(factors.first), m_Specific(factors.second))) &&
           other.hasSameSubclassOptionalData(&product);
  });
  if (next == loop->end())
    return;

  llvm::PHINode* const carried = llvm::IRBuilder<>(&loop->front()).CreatePHI(product.getType(), 2);
  for (llvm::BasicBlock* block : llvm::predecessors(loop)) {
    const auto [first, second] = factors_from(block);
    carried->addIncoming(block == loop
                             ? &*next
                             : llvm::IRBuilder<>(block->getTerminator()).CreateFMul(first, second),
                         block);
  }
  product.replaceAllUsesWith(is_negated ? llvm::IRBuilder<>(&product).CreateFNeg(carried)
                                        : carried);
}

/// An operand's sign is free, and `a * b` may be there already.
void negate_last(llvm::Instruction& product) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  llvm::IRBuilder<> builder(&product);
  if (match(&product, m_c_FMul(m_Value(left), m_FNeg(m_Value(right)))))
    product.replaceAllUsesWith(builder.CreateFNeg(builder.CreateFMulFMF(left, right, &product)));
}

/// A GPU converts bytes and shorts at a fraction of the rate at which it adds. Written into the
/// last bits of 2^23, a small number is a float already.
void convert_by_subtraction(llvm::Instruction& conversion) {
  constexpr unsigned most_bits = 16;
  constexpr float origin = 0x1p23F;
  if (!llvm::isa<llvm::UIToFPInst>(conversion) || !conversion.getType()->isFloatTy() ||
      llvm::computeKnownBits(conversion.getOperand(0), conversion.getDataLayout())
              .countMaxActiveBits() > most_bits)
    return;
  llvm::IRBuilder<> builder(&conversion);
  llvm::Value* const number =
      builder.CreateZExtOrTrunc(conversion.getOperand(0), builder.getInt32Ty());
  llvm::Value* const upper = builder.getInt32(std::bit_cast<std::uint32_t>(origin));
  // One instruction picks a byte of a word and gives it those upper bits.
  llvm::Value* word = nullptr;
  std::uint64_t shift = 0;
  llvm::Value* const bits =
      match(number, m_And(m_LShr(m_Value(word), m_ConstantInt(shift)), m_SpecificInt(255))) &&
              shift % 8 == 0 && shift < 32
          ? builder.CreateIntrinsic(llvm::Intrinsic::nvvm_prmt, {},
                                    {word, upper, builder.getInt32(0x7440 + shift / 8)})
          : builder.CreateOr(number, upper);
  conversion.replaceAllUsesWith(
      builder.CreateFSub(builder.CreateBitCast(bits, conversion.getType()),
                         llvm::ConstantFP::get(conversion.getType(), origin)));
}

/// Outside the first block, LLVM reads a parameter through a register, which hides it from the
/// runtime's search for known values. The driver reads it where it is needed either way.
void read_parameters_first(llvm::Function& entry) {
  llvm::Argument* const block = entry.getArg(0);
  llvm::IRBuilder<> builder(entry.getEntryBlock().getTerminator());
  for (llvm::BasicBlock& later : llvm::drop_begin(entry))
    for (llvm::Instruction& load : llvm::make_early_inc_range(later)) {
      const std::optional<std::int64_t> offset =
          llvm::isa<llvm::LoadInst>(load) && load.getType()->isIntegerTy(32) &&
                  block->hasByValAttr()
              ? load.getOperand(0)->getPointerOffsetFrom(block, load.getDataLayout())
              : std::nullopt;
      if (!offset || static_cast<std::uint64_t>(*offset) >=
                         load.getDataLayout().getTypeStoreSize(block->getParamByValType()))
        continue;
      load.setOperand(0, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, *offset));
      load.moveBefore(&*builder.GetInsertPoint());
    }
}

} // namespace

void apply_peepholes(llvm::Function& entry) {
  read_parameters_first(entry);
  const bool has_loops = !llvm::LoopInfo(llvm::DominatorTree(entry)).empty();
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    multiply_narrow_values(instruction, has_loops);
    compare_next_count(instruction);
    carry_product(instruction);
    negate_last(instruction);
    convert_by_subtraction(instruction);
  }
}

} // namespace hcamp::compiler::nvptx

#include "targets/nvptx/peepholes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace hcamp::compiler::nvptx {
namespace {

using namespace llvm::PatternMatch;

/// A row times a pitch is one instruction only if both are extended alike, and in that block.
void multiply_narrow_values(llvm::Instruction& product) {
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (!match(&product, m_Mul(m_SExtLike(m_Value(left)), m_SExtLike(m_Value(right)))))
    return;
  llvm::IRBuilder<> builder(&product);
  product.setOperand(0, builder.CreateSExt(left, product.getType()));
  product.setOperand(1, builder.CreateSExt(right, product.getType()));
}

/// Strength reduction leaves a count as it is only if its test is the loop's one way out. Otherwise
/// it may keep two counts alive, with a move between them. It cannot see through this step.
void pin_step(llvm::Instruction& step) {
  llvm::IRBuilder<> builder(&step);
  llvm::Type* const type = step.getType();
  auto* const add =
      llvm::InlineAsm::get(llvm::FunctionType::get(type, type, false), "add.s32 $0, $1, 1;", "=r,r",
                           /*hasSideEffects=*/false);
  llvm::CallInst* const next = builder.CreateCall(add, step.getOperand(0));
  next->setDoesNotAccessMemory();
  step.replaceAllUsesWith(next);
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
    if (count->hasOneUse() && count->getType()->isIntegerTy(32) &&
        llvm::none_of(test.users(), llvm::IsaPred<llvm::BranchInst>))
      pin_step(*step);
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
  llvm::Value* const bits =
      builder.CreateOr(builder.CreateZExtOrTrunc(conversion.getOperand(0), builder.getInt32Ty()),
                       std::bit_cast<std::uint32_t>(origin));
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
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    multiply_narrow_values(instruction);
    compare_next_count(instruction);
    carry_product(instruction);
    convert_by_subtraction(instruction);
  }
}

} // namespace hcamp::compiler::nvptx

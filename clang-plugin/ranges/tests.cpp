#include "ranges/tests.h"

#include "ir/primitives.h"
#include "lowering/block_pieces.h"
#include "ranges/bounds.h"
#include "ranges/echoes.h"
#include "ranges/reports.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hcamp::compiler::ranges {
namespace {

using llvm::Instruction;
using llvm::Value;

std::uint64_t size_of(const access& next) {
  return llvm::cast<llvm::ConstantInt>(next.bytes)->getZExtValue();
}

/// Whether a store to the same place follows, under whose test the load may as well stand.
bool is_updated(const llvm::LoadInst& load) {
  return llvm::any_of(load.getPointerOperand()->users(), [&](const llvm::User* user) {
    const auto* const store = llvm::dyn_cast<llvm::StoreInst>(user);
    return store != nullptr && store->getParent() == load.getParent();
  });
}

class tester {
public:
  tester(llvm::Function& body, const kernel_interface& interface)
      : body_(body), bounds_(body, interface) {}

  /// The accesses are those of one instruction.
  void test(llvm::ArrayRef<access> accesses) {
    Instruction& instruction = *accesses.front().instruction;
    if (auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
      return test_block(*block, accesses);
    for (const access& next : accesses)
      if (llvm::isa<llvm::CallInst>(instruction) && !is_echo(instruction))
        test_result(next);
      else
        test_single(next);
  }

  void finish(kernel_interface& interface) {
    bounds_.merge_repeated_bounds();
    const auto notices = primitive::calls_of(*body_.getParent(), primitive::outside);
    for (llvm::CallInst* notice : notices)
      outcomes_.push_back({notice, llvm::ConstantInt::getFalse(body_.getContext())});
    report_failures(body_, interface, outcomes_);
    for (llvm::CallInst* notice : notices)
      notice->eraseFromParent();
    // Backwards, or each split would move the whole rest of a long block.
    for (const outcome& next : llvm::reverse(guarded_))
      guard(*next.place, next.is_inside);
  }

private:
  void test_single(const access& next) {
    Instruction& instruction = *next.instruction;
    auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    llvm::IRBuilder<> builder(&instruction);
    const tested_address result = bounds_.test(builder, next.address(), size_of(next),
                                               load != nullptr ? load->getAlign() : llvm::Align());
    if (is_echo(instruction))
      return give_zero_unless(result.is_inside, instruction);
    outcomes_.push_back({&instruction, result.is_inside});
    instruction.dropPoisonGeneratingMetadata();
    if (load != nullptr && load->isSimple() && result.readable != nullptr && !is_updated(*load)) {
      instruction.setOperand(next.operand, result.readable);
      give_zero_unless(result.is_inside, instruction);
    } else {
      instruction.setOperand(next.operand, result.address);
      guarded_.push_back(outcomes_.back());
    }
  }

  static void give_zero_unless(Value* condition, Instruction& value) {
    auto* const choice = llvm::SelectInst::Create(
        condition, &value, llvm::Constant::getNullValue(value.getType()), "", value.getNextNode());
    value.replaceUsesWithIf(choice, [&](const llvm::Use& use) { return use.getUser() != choice; });
  }

  /// A math function writes to a local instead.
  void test_result(const access& next) {
    llvm::IRBuilder<> builder(&body_.getEntryBlock().front());
    llvm::Type* const type = builder.getIntNTy(8 * size_of(next));
    llvm::AllocaInst* const local = builder.CreateAlloca(type);
    builder.SetInsertPoint(next.instruction->getNextNode());
    llvm::StoreInst* const store =
        builder.CreateStore(builder.CreateLoad(type, local), next.address());
    next.instruction->setOperand(next.operand, local);
    test_single(accesses_of(*store).front());
  }

  /// The part of a copy that is inside takes place.
  void test_block(llvm::MemIntrinsic& block, llvm::ArrayRef<access> accesses) {
    constexpr std::uint64_t most_pieces = 64;
    std::array<bool, 2> is_tested{};
    for (const access& next : accesses)
      is_tested[next.operand] = true;
    auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&block);
    llvm::Align piece = std::min(block.getDestAlign().valueOrOne(), llvm::Align(sizeof(float)));
    if (copy != nullptr)
      piece = std::min(piece, copy->getSourceAlign().valueOrOne());
    const auto* const length = llvm::dyn_cast<llvm::ConstantInt>(block.getLength());
    if (length != nullptr)
      piece = llvm::commonAlignment(piece, length->getZExtValue());
    if (length == nullptr || length->getZExtValue() > most_pieces * piece.value()) {
      clip(block, is_tested);
      block.eraseFromParent();
      return;
    }
    for (Instruction* move : split_into_pieces(block, piece.value()))
      if (is_tested[llvm::isa<llvm::LoadInst>(move) ? 1 : 0])
        test_single(accesses_of(*move).front());
  }

  void clip(llvm::MemIntrinsic& block, std::array<bool, 2> is_tested) {
    llvm::IRBuilder<> builder(&block);
    const auto clamp = [&](Value* value, Value* low, Value* high) {
      return builder.CreateBinaryIntrinsic(
          llvm::Intrinsic::smax, builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, value, high),
          low);
    };
    Value* const length = builder.CreateFreeze(builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, builder.CreateZExt(block.getLength(), builder.getInt64Ty()),
        builder.getInt64(INT64_MAX)));
    // The bytes that are inside the destination, and those of them that are inside the source.
    std::array<Value*, 2> begin{}, end{}, address{};
    for (const unsigned operand : {0, 1}) {
      begin[operand] = operand == 0 ? builder.getInt64(0) : begin[0];
      end[operand] = operand == 0 ? length : end[0];
      address[operand] = block.getOperand(operand);
      if (!is_tested[operand])
        continue;
      const position found = bounds_.locate(builder, address[operand]);
      address[operand] = builder.CreatePtrAdd(found.start, found.offset);
      begin[operand] = clamp(builder.CreateNeg(found.offset), begin[operand], end[operand]);
      end[operand] =
          clamp(builder.CreateSub(found.bytes, found.offset), begin[operand], end[operand]);
    }
    Value* const moved = builder.CreateSub(end[1], begin[1]);
    const auto fill = [&](Value* from, Value* to, Value* byte) {
      return builder.CreateMemSet(builder.CreatePtrAdd(address[0], from), byte,
                                  builder.CreateSub(to, from), llvm::Align());
    };
    Value* const is_whole = builder.CreateICmpEQ(moved, length);
    if (llvm::isa<llvm::MemSetInst>(block))
      return outcomes_.push_back({fill(begin[0], end[0], address[1]), is_whole});
    outcomes_.push_back(
        {builder.CreateMemTransferInst(
             block.getIntrinsicID() == llvm::Intrinsic::memmove ? llvm::Intrinsic::memmove
                                                                : llvm::Intrinsic::memcpy,
             builder.CreatePtrAdd(address[0], begin[1]), llvm::Align(),
             builder.CreatePtrAdd(address[1], begin[1]), llvm::Align(), moved),
         is_whole});
    if (is_tested[1]) {
      fill(begin[0], begin[1], builder.getInt8(0));
      fill(end[1], end[0], builder.getInt8(0));
    }
  }

  /// What the access gives if the memory is zero.
  static Value* result_outside(llvm::IRBuilder<>& builder, Instruction& instruction) {
    Value* const zero = llvm::Constant::getNullValue(instruction.getType());
    auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    return exchange != nullptr ? builder.CreateInsertValue(
                                     zero, builder.CreateIsNull(exchange->getCompareOperand()), 1)
                               : zero;
  }

  static void guard(Instruction& instruction, Value* is_inside) {
    llvm::IRBuilder<> builder(&instruction);
    Value* const outside = instruction.use_empty() ? nullptr : result_outside(builder, instruction);
    llvm::BasicBlock* const before = instruction.getParent();
    Instruction* const inside = llvm::SplitBlockAndInsertIfThen(
        is_inside, &instruction, /*Unreachable=*/false,
        llvm::MDBuilder(builder.getContext()).createLikelyBranchWeights());
    if (outside != nullptr) {
      builder.SetInsertPoint(&instruction);
      llvm::PHINode* const result = builder.CreatePHI(instruction.getType(), 2);
      instruction.replaceAllUsesWith(result);
      result->addIncoming(&instruction, inside->getParent());
      result->addIncoming(outside, before);
    }
    instruction.moveBefore(inside);
  }

  llvm::Function& body_;
  bounds bounds_;
  std::vector<outcome> outcomes_;
  std::vector<outcome> guarded_;
};

} // namespace

void add_range_tests(llvm::Function& body, kernel_interface& interface,
                     llvm::ArrayRef<access> accesses) {
  tester tests(body, interface);
  for (llvm::ArrayRef rest(accesses); !rest.empty();) {
    const auto own = rest.take_while(
        [&](const access& next) { return next.instruction == rest.front().instruction; });
    tests.test(own);
    rest = rest.drop_front(own.size());
  }
  tests.finish(interface);
}

} // namespace hcamp::compiler::ranges

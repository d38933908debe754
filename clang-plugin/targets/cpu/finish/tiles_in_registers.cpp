#include "targets/cpu/finish/finish.h"

#include "ir/llvm_passes.h"
#include "targets/cpu/thread/region_analysis.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

namespace hcamp::compiler::cpu {
namespace {

struct fixed_access {
  llvm::Instruction* instruction;
  std::int64_t offset;
  llvm::Value* mask = nullptr;

  bool stores() const { return instruction->getType()->isVoidTy(); }
  llvm::Type* type() const {
    return (stores() ? instruction->getOperand(0) : instruction)->getType();
  }
  int bytes() const { return static_cast<int>(type()->getPrimitiveSizeInBits() / 8); }
};

bool find_fixed_accesses(llvm::Instruction& address, std::int64_t offset,
                         std::vector<fixed_access>& found) {
  using namespace llvm::PatternMatch;
  return llvm::all_of(address.users(), [&](llvm::User* user) {
    fixed_access access{llvm::cast<llvm::Instruction>(user), offset};
    if (auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
      llvm::APInt further(64, offset);
      return step->accumulateConstantOffset(address.getDataLayout(), further) &&
             find_fixed_accesses(*step, further.getSExtValue(), found);
    }
    const auto here = m_Specific(&address);
    const bool moves =
        is_plain_access(*access.instruction)
            ? match(user, m_Load(here)) || match(user, m_Store(m_Value(), here))
            : match(user, m_MaskedLoad(here, m_Value(), m_Value(access.mask), m_Value())) ||
                  match(user, m_Intrinsic<llvm::Intrinsic::masked_store>(m_Value(), here, m_Value(),
                                                                         m_Value(access.mask)));
    found.push_back(access);
    return moves && is_word(access.type()->getScalarType());
  });
}

/// Loads of single elements are better left to broadcast from memory.
bool suits_registers(llvm::ArrayRef<fixed_access> accesses, int register_bytes) {
  std::size_t singles = 0;
  bool is_irregular = false;
  for (const fixed_access& access : accesses) {
    const unsigned bits = access.type()->getScalarSizeInBits();
    if (bits != accesses.front().type()->getScalarSizeInBits() || access.offset % (bits / 8) != 0)
      return false;
    if (!access.type()->isVectorTy())
      ++singles;
    else
      is_irregular |=
          access.mask != nullptr || (access.offset | access.bytes()) % register_bytes != 0;
  }
  return is_irregular && 3 * singles <= accesses.size();
}

void move_to_registers(llvm::AllocaInst& array, llvm::ArrayRef<fixed_access> accesses,
                       int register_bytes) {
  llvm::Type* const element = accesses.front().type()->getScalarType();
  const int element_bytes = static_cast<int>(element->getScalarSizeInBits() / 8);
  const int lanes = register_bytes / element_bytes;
  llvm::Type* const whole = llvm::FixedVectorType::get(element, lanes);
  std::map<std::int64_t, llvm::Value*> registers;
  for (const fixed_access& access : accesses) {
    llvm::IRBuilder<> builder(access.instruction);
    const int count = access.bytes() / element_bytes;
    const int skipped = static_cast<int>(access.offset / element_bytes & (lanes - 1));
    llvm::Type* const moved = llvm::FixedVectorType::get(element, count);
    llvm::SmallVector<llvm::Value*> parts;
    for (int first = -skipped; first < count; first += lanes) {
      llvm::Value*& place = registers[access.offset / element_bytes + first];
      if (place == nullptr)
        place = llvm::IRBuilder<>(&array).CreateAlloca(whole);
      parts.push_back(builder.CreateLoad(whole, place));
      if (!access.stores())
        continue;
      const auto picks = llvm::map_to_vector(llvm::seq(first, first + lanes), [&](int pick) {
        return pick >= 0 ? std::min(pick, count) : count;
      });
      llvm::Constant* const none =
          llvm::ConstantInt::getFalse(moved->getWithNewType(builder.getInt1Ty()));
      llvm::Value* const taken = builder.CreateShuffleVector(
          access.mask != nullptr ? access.mask : builder.CreateNot(none), none, picks);
      llvm::Value* const values = builder.CreateShuffleVector(
          builder.CreateBitCast(access.instruction->getOperand(0), moved), picks);
      builder.CreateStore(builder.CreateSelect(taken, values, parts.back()), place);
    }
    if (!access.stores()) {
      llvm::Value* const loaded = builder.CreateBitCast(
          builder.CreateShuffleVector(parts.size() > 1 ? llvm::concatenateVectors(builder, parts)
                                                       : parts.front(),
                                      llvm::createSequentialMask(skipped, count, 0)),
          access.type());
      access.instruction->replaceAllUsesWith(
          access.mask != nullptr
              ? builder.CreateSelect(access.mask, loaded, access.instruction->getOperand(3))
              : loaded);
    }
    access.instruction->eraseFromParent();
  }
}

} // namespace

void keep_tiles_in_registers(llvm::Function& entry, const instruction_set& processor) {
  const int register_bytes = static_cast<int>(processor.register_lanes * sizeof(float));
  bool has_moved = false;
  for (llvm::Instruction& instruction : entry.getEntryBlock()) {
    auto* const array = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (std::vector<fixed_access> accesses;
        array != nullptr &&
        *array->getAllocationSize(entry.getDataLayout()) <= most_bytes_in_registers &&
        find_fixed_accesses(*array, 0, accesses) && suits_registers(accesses, register_bytes)) {
      move_to_registers(*array, accesses, register_bytes);
      has_moved = true;
    }
  }
  if (has_moved)
    run_passes(*entry.getParent(), "function(sroa,early-cse,instcombine,adce)",
               processor.machine.get());
}

} // namespace hcamp::compiler::cpu

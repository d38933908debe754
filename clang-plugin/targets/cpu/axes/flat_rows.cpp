#include "targets/cpu/axes/axes.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler::cpu {
namespace {

struct division {
  llvm::Instruction* result;
  llvm::Value* divisor;
  bool is_signed;
  bool is_quotient;
};

std::optional<division> as_division(llvm::User& user, llvm::Value* index) {
  using namespace llvm::PatternMatch;
  auto* const result = llvm::cast<llvm::Instruction>(&user);
  const llvm::APInt* bits = nullptr;
  const unsigned opcode = result->getOpcode();
  if (result->isIntDivRem() && result->getOperand(0) == index)
    return division{result, result->getOperand(1),
                    opcode == llvm::Instruction::SDiv || opcode == llvm::Instruction::SRem,
                    opcode == llvm::Instruction::SDiv || opcode == llvm::Instruction::UDiv};
  if (match(result, m_LShr(m_Specific(index), m_APInt(bits))) && bits->ult(31))
    return division{result, llvm::ConstantInt::get(index->getType(), 1U << bits->getZExtValue()),
                    false, true};
  if (match(result, m_And(m_Specific(index), m_LowBitMask(bits))) && !bits->isAllOnes())
    return division{result, llvm::ConstantInt::get(index->getType(), *bits + 1), false, false};
  return std::nullopt;
}

} // namespace

llvm::Function* cut_into_rows(llvm::Function& body) {
  constexpr unsigned shortest_row = 32;
  llvm::Argument* const x = body.getArg(thread_x);
  llvm::SmallVector<division> divisions;
  for (llvm::User* user : x->users())
    if (const std::optional<division> found = as_division(*user, x))
      divisions.push_back(*found);
  const auto* const cut = llvm::find_if(divisions, [&](const division& each) {
    const auto* const fixed = llvm::dyn_cast<llvm::ConstantInt>(each.divisor);
    return !each.is_quotient && (fixed != nullptr ? fixed->getSExtValue() >= shortest_row
                                                  : is_same_in_launch(*each.divisor));
  });
  if (cut == divisions.end() ||
      llvm::none_of(region_analysis(body).accesses(), [](const access& each) {
        return each.loop != nullptr && each.view && each.likely_step != nullptr &&
               each.along_row.is_guess;
      }))
    return nullptr;

  const auto length_from = [&](llvm::IRBuilder<>& builder, llvm::Value* divisor) {
    if (cut->is_signed)
      divisor = builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, divisor, builder.getFalse());
    return builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin,
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, divisor, builder.getInt32(1)),
        builder.getInt32(std::numeric_limits<std::int32_t>::max()));
  };
  llvm::Function* const row_length =
      make_evaluator(body, [&](llvm::IRBuilder<>& builder, value_source early) {
        return length_from(builder, early(cut->divisor));
      });

  const auto old_uses = llvm::to_vector(llvm::make_pointer_range(x->uses()));
  llvm::IRBuilder<> builder(&*body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::DenseMap<llvm::Value*, llvm::Value*> copies;
  llvm::Value* const divisor = recompute(cut->divisor, builder, copies);
  llvm::Value* const y = body.getArg(thread_y);
  llvm::Value* const quotient =
      cut->is_signed ? builder.CreateSelect(builder.CreateIsNeg(divisor), builder.CreateNeg(y), y)
                     : y;
  llvm::Value* const flat =
      builder.CreateNSWAdd(builder.CreateNSWMul(y, length_from(builder, divisor)), x);
  for (llvm::Use* use : old_uses)
    use->set(flat);
  for (const division& each : divisions)
    if (each.divisor == cut->divisor && each.is_signed == cut->is_signed)
      each.result->replaceAllUsesWith(each.is_quotient ? quotient : x);
  return row_length;
}

} // namespace hcamp::compiler::cpu

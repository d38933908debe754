#include "targets/cpu/borders/interior.h"

#include "analysis/piece_bounds.h"
#include "lowering/window_loops.h"
#include "targets/cpu/thread/precomputation.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

using llvm::Value;

piece_analysis analyse_pieces(llvm::Function& region, const control_flow& flow) {
  return {flow, *region.getArg(thread_x), is_shared_by_row};
}

/// What the instruction comes to in the piece where the run starts. Null if it stays.
Value* within_piece(llvm::Instruction& instruction, border next, const piece_analysis& pieces,
                    const piece_bounds& start) {
  const std::optional<affine_form> form = pieces.form_of(&instruction);
  if (form && form->is_fixed())
    return start.sample(&instruction);
  if (next.form == border::kind::signs || next.form == border::kind::zeros)
    for (llvm::Use& part : instruction.operands())
      if (pieces.form_of(part).value_or(affine_form()).stride != 0)
        part.set(start.sample(part));
  if (next.is_test())
    return nullptr;
  Value* const index = instruction.getOperand(next.operand);
  if (llvm::isa<llvm::SelectInst, llvm::MinMaxIntrinsic>(instruction))
    return index;
  llvm::IRBuilder<> builder(&instruction);
  Value* const result = start.sample(&instruction);
  if (!instruction.isCast())
    return builder.CreateAdd(index, builder.CreateSub(result, start.sample(index)));
  const llvm::APInt sign = llvm::APInt::getSignMask(index->getType()->getIntegerBitWidth());
  Value* const half = builder.CreateAnd(start.sample(index), sign);
  Value* const in_half =
      builder.CreateZExt(builder.CreateSub(index, half), result->getType(), "", /*IsNonNeg=*/true);
  return builder.CreateNSWAdd(
      in_half, builder.CreateAnd(result, sign.sext(result->getType()->getIntegerBitWidth())));
}

} // namespace

interior_gains gains_of_interior(region_analysis& analysis) {
  // More of them are hardly a neighbourhood's, and leave little between them.
  constexpr std::size_t most_borders = 128;
  const piece_analysis pieces = analyse_pieces(analysis.function, analysis.flow);
  interior_gains gains;
  if (pieces.borders().size() > most_borders)
    return gains;
  gains.borders = pieces.borders().size();
  for (const auto& [instruction, next] : pieces.borders()) {
    const llvm::Loop* const loop = analysis.flow.loop_of(instruction->getParent());
    const auto chooses_index = [&](const llvm::User* user) {
      return analysis.shapes.of(user).is_guess;
    };
    gains.solves_index |= next.is_test() ? llvm::any_of(instruction->users(), chooses_index)
                                         : !is_exactly_linear(analysis.shapes.of(instruction));
    gains.solves_only_bits &=
        next.form == border::kind::high_bits || next.form == border::kind::extension;
    gains.solves_test |= next.is_test();
    gains.solves_test_in_loop |= next.is_test() && loop != nullptr;
    gains.evens_loop |= loop != nullptr && instruction == loop->getLatchCmpInst();
  }
  gains.differs_between_tiles = llvm::any_of(pieces.steps(), [&](const llvm::Instruction* step) {
    return llvm::is_contained(step->operand_values(), analysis.function.getArg(tile_x));
  });
  return gains;
}

interior make_interior(llvm::Function& region) {
  llvm::ValueToValueMapTy twins;
  llvm::Function& code = *llvm::CloneFunction(&region, twins);
  const piece_analysis pieces = analyse_pieces(code, control_flow(code));
  llvm::Function* const length =
      make_evaluator(code, [&](llvm::IRBuilder<>& builder, value_source early) {
        return piece_bounds(pieces, builder, early).length();
      });

  llvm::IRBuilder<> builder(&*code.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const piece_bounds start(pieces, builder, [&](Value* parameter) {
    return parameter == code.getArg(thread_x) ? code.getArg(run_start) : parameter;
  });
  llvm::SmallVector<std::pair<llvm::Instruction*, llvm::WeakTrackingVH>> solved;
  for (const auto& [instruction, next] : pieces.borders())
    if (Value* const simpler = within_piece(*instruction, next, pieces, start))
      solved.emplace_back(instruction, simpler);
  for (const auto& [instruction, simpler] : solved)
    primitive::replace(*instruction, simpler);
  compare_offsets(code, position_shapes(code, false));
  return {length, &code};
}

} // namespace hcamp::compiler::cpu

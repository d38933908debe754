#include "ordering/whole_wavefronts.h"

#include "ir/primitives.h"
#include "ordering/pauses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace hcamp::compiler {
namespace {

/// A carrier is a multiple of the lanes, its base, plus the lane.
class lane_separator {
public:
  lane_separator(llvm::Argument& lane, unsigned lanes)
      : lane_(lane), lanes_(lanes), bits_(llvm::Log2_32(lanes)),
        layout_(lane.getParent()->getDataLayout()) {
    bases_[&lane] = llvm::Constant::getNullValue(lane.getType());
  }

  void visit(llvm::Instruction& step) {
    if (step.isBinaryOp() && step.isCommutative() && bases_.contains(step.getOperand(1)))
      llvm::cast<llvm::BinaryOperator>(step).swapOperands();
    else if (llvm::isa<llvm::ICmpInst>(step) && bases_.contains(step.getOperand(1)))
      llvm::cast<llvm::ICmpInst>(step).swapOperands();
    llvm::Value* const base =
        step.getNumOperands() > 0 ? bases_.lookup(step.getOperand(0)) : nullptr;
    if (base == nullptr)
      return;
    if (ignores_lane(step, base))
      step.setOperand(0, base);
    else if (ignores_base(step, base))
      step.setOperand(0, lane_like(step));
    else if (carries_lane(step, base))
      split(step, base);
  }

private:
  llvm::KnownBits known(const llvm::Value* value) const {
    return llvm::computeKnownBits(value, layout_);
  }
  bool is_multiple(const llvm::Value* value) const {
    return known(value).countMinTrailingZeros() >= bits_;
  }
  /// Signed division rounds towards zero, so it parts the lanes of a negative multiple.
  bool divides_as_unsigned(const llvm::Instruction& step, const llvm::Value* base) const {
    return step.getOpcode() == llvm::Instruction::UDiv ||
           step.getOpcode() == llvm::Instruction::URem || known(base).isNonNegative();
  }

  bool ignores_lane(const llvm::Instruction& step, const llvm::Value* base) const {
    switch (step.getOpcode()) {
    case llvm::Instruction::UDiv:
    case llvm::Instruction::SDiv:
      return divides_as_unsigned(step, base) && is_multiple(step.getOperand(1));
    case llvm::Instruction::LShr:
    case llvm::Instruction::AShr:
      return known(step.getOperand(1)).getMinValue().uge(bits_);
    case llvm::Instruction::And:
      return is_multiple(step.getOperand(1));
    case llvm::Instruction::ICmp: {
      const llvm::CmpInst::Predicate test = llvm::cast<llvm::ICmpInst>(step).getPredicate();
      return (llvm::ICmpInst::isLT(test) || llvm::ICmpInst::isGE(test)) &&
             is_multiple(step.getOperand(1));
    }
    default:
      return false;
    }
  }

  bool ignores_base(const llvm::Instruction& step, const llvm::Value* base) const {
    if (step.getOpcode() == llvm::Instruction::And)
      return known(step.getOperand(1)).getMaxValue().ult(lanes_);
    const auto* const divisor =
        is_remainder(step) ? llvm::dyn_cast<llvm::ConstantInt>(step.getOperand(1)) : nullptr;
    return divisor != nullptr && divisor->getValue().isPowerOf2() &&
           divisor->getValue().ule(lanes_) && divides_as_unsigned(step, base);
  }

  bool carries_lane(const llvm::Instruction& step, const llvm::Value* base) const {
    switch (step.getOpcode()) {
    case llvm::Instruction::Add:
    case llvm::Instruction::Sub:
    case llvm::Instruction::Or:
      return is_multiple(step.getOperand(1));
    case llvm::Instruction::And:
      return known(step.getOperand(1)).countMinTrailingOnes() >= bits_;
    case llvm::Instruction::SExt:
    case llvm::Instruction::ZExt:
      return true;
    case llvm::Instruction::Trunc:
      return step.getType()->getIntegerBitWidth() > bits_;
    default:
      return is_remainder(step) && divides_as_unsigned(step, base) &&
             is_multiple(step.getOperand(1));
    }
  }

  static bool is_remainder(const llvm::Instruction& step) {
    return step.getOpcode() == llvm::Instruction::URem ||
           step.getOpcode() == llvm::Instruction::SRem;
  }

  llvm::Value* lane_like(llvm::Instruction& step) const {
    return llvm::IRBuilder<>(&step).CreateZExtOrTrunc(&lane_, step.getType());
  }

  void split(llvm::Instruction& step, llvm::Value* base) {
    llvm::Instruction* const copy = step.clone();
    copy->setOperand(0, base);
    copy->insertBefore(&step);
    llvm::Instruction* const sum = llvm::BinaryOperator::CreateDisjoint(llvm::Instruction::Or, copy,
                                                                        lane_like(step), "", &step);
    primitive::replace(step, sum);
    bases_[sum] = copy;
  }

  llvm::Argument& lane_;
  unsigned lanes_;
  unsigned bits_;
  const llvm::DataLayout& layout_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> bases_;
};

/// A lane's number is found from a row and a column, which were found from that number.
llvm::Value* undivided(llvm::Instruction& sum) {
  using namespace llvm::PatternMatch;
  llvm::Value* whole = nullptr;
  llvm::Value* length = nullptr;
  return match(&sum,
               m_c_Add(m_URem(m_Value(whole), m_Value(length)),
                       m_c_Mul(m_UDiv(m_Deferred(whole), m_Deferred(length)), m_Deferred(length))))
             ? whole
             : nullptr;
}

/// Where the argument block holds the length of the rows that wavefronts run along, if it matters.
std::optional<std::uint32_t> row_length_offset(const kernel_interface& interface) {
  if (!interface.is_in_wavefronts)
    return offsetof(hcamp_grid, tile);
  if (interface.untiled_rank > 1)
    return sizeof(hcamp_grid) + (interface.untiled_rank - 1) * sizeof(std::int32_t);
  return std::nullopt;
}

} // namespace

std::optional<unsigned> lanes_in_tile_row(const kernel_interface& interface) {
  constexpr unsigned lanes = HCAMP_WAVEFRONT_THREADS, fewest = 4;
  const unsigned length = std::abs(interface.tile[0]);
  if (interface.tile[0] == -1 || length % lanes == 0 || (interface.rank == 1 && length > lanes))
    return lanes;
  if (interface.rank == 2 && length >= fewest && lanes % length == 0 &&
      length * std::abs(interface.tile[1]) >= lanes)
    return length;
  return std::nullopt;
}

bool suits_whole_wavefronts(const kernel_module& kernel, const kernel_interface& interface) {
  if (!interface.exchanges_in_wavefronts || interface.prints || ordering::has_waits(*kernel.module))
    return false;
  // A step is only a barrier, which costs less than lanes that lie anywhere in their tile.
  const bool lies_in_order =
      interface.rank == 1 || (interface.tile[0] != -1 && lanes_in_tile_row(interface));
  if (!lies_in_order && !needs_whole_wavefronts(*kernel.body))
    return false;
  // Lanes that wait at different barriers would not meet again where they should.
  const kernel_module copy = kernel.clone();
  normalise_control_flow(*copy.module);
  block_set waiting;
  for (const llvm::CallInst* call : primitive::calls_of(*copy.module, primitive::barrier))
    if (ordering::pause_of(*call) == ordering::pause::barrier)
      waiting.insert(call->getParent());
  const control_flow flow(*copy.body);
  return find_divergence(*copy.body, ordering::analyse_threads(*copy.body, flow), waiting) !=
         divergence::any;
}

void keep_steps_in_wavefronts(llvm::Module& module) {
  for (llvm::CallInst* call : primitive::calls_of(module, primitive::barrier))
    if (ordering::pause_of(*call) != ordering::pause::barrier)
      call->setCalledFunction(module.getOrInsertFunction(primitive::step, call->getFunctionType()));
}

bool needs_whole_wavefronts(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), primitive::is_for_wavefront);
}

llvm::Value* has_orderly_wavefronts(launch_shape& shape, const kernel_interface& interface) {
  llvm::Value* holds = shape.CreateICmpEQ(shape.threads(0), shape.tile_size(0));
  if (const auto offset = row_length_offset(interface); offset && interface.tile[0] == -1)
    holds = shape.CreateAnd(holds, shape.CreateIsNull(shape.CreateAnd(
                                       shape.grid_word(*offset), HCAMP_WAVEFRONT_THREADS - 1)));
  return holds;
}

void assume_orderly_wavefronts(llvm::Function& code, const kernel_interface& interface) {
  const std::optional<std::uint32_t> offset = row_length_offset(interface);
  llvm::SmallVector<llvm::Instruction*> lengths;
  for (llvm::Instruction& step : llvm::instructions(code))
    if (offset && is_grid_word(step, *offset, interface))
      lengths.push_back(&step);
    else if (is_tile_length(step, 0, interface))
      step.replaceAllUsesWith(
          step.getOperand(llvm::isa<llvm::LoadInst>(step.getOperand(0)) ? 0 : 1));
  for (llvm::Instruction* length : lengths) {
    llvm::IRBuilder<> builder(length);
    primitive::replace(*length, interface.tile[0] != -1
                                    ? builder.getInt32(std::abs(interface.tile[0]))
                                    : builder.CreateAnd(builder.Insert(length->clone()),
                                                        INT32_MAX & -HCAMP_WAVEFRONT_THREADS));
  }
}

void place_in_wavefront(std::array<llvm::Argument*, HCAMP_AXES> position, unsigned rows,
                        const kernel_interface& interface) {
  const auto [column, row, wavefront] = position;
  std::array<llvm::SmallVector<llvm::Use*>, HCAMP_AXES> uses;
  for (const auto& [parameter, own] : llvm::zip(position, uses))
    llvm::append_range(own, llvm::make_pointer_range(parameter->uses()));
  limit_parameter(*wavefront,
                  llvm::divideCeil(interface.most_tile_threads(), HCAMP_WAVEFRONT_THREADS));
  launch_shape shape(*column->getParent(), interface);
  const auto within = [&, wavefront = wavefront](unsigned length, llvm::Value* place) {
    return shape.CreateNSWAdd(shape.CreateNSWMul(wavefront, shape.getInt32(length)), place);
  };
  std::array<llvm::Value*, HCAMP_AXES> found = {column, within(rows, row), shape.getInt32(0)};
  if (rows == 1)
    found = shape.position_of(within(HCAMP_WAVEFRONT_THREADS, column));
  for (const auto& [value, own] : llvm::zip(found, uses))
    for (llvm::Use* use : own)
      use->set(value);
}

void limit_parameter(llvm::Argument& parameter, unsigned end) {
  parameter.addAttr(llvm::Attribute::get(parameter.getContext(), llvm::Attribute::Range,
                                         llvm::ConstantRange({32, 0}, {32, end})));
}

void separate_lane(llvm::Argument& lane, unsigned lanes) {
  lane_separator separator(lane, lanes);
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(lane.getParent()))
    for (llvm::Instruction& step : *block)
      if (llvm::Value* const whole = undivided(step))
        step.replaceAllUsesWith(whole);
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(lane.getParent()))
    for (llvm::Instruction& step : llvm::make_early_inc_range(*block))
      separator.visit(step);
}

} // namespace hcamp::compiler

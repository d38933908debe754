#include "targets/cpu/widen/widen.h"

#include "ir/passes.h"
#include "ir/primitives.h"
#include "targets/cpu/memory/records.h"
#include "targets/cpu/thread/region_analysis.h"
#include "targets/cpu/thread/thread_function.h"
#include "targets/cpu/widen/block_schedule.h"
#include "targets/cpu/widen/predication.h"
#include "targets/cpu/widen/widen_instruction.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::cpu {
namespace {

constexpr std::array lane_value_fields = {&lane_values::first, &lane_values::wide,
                                          &lane_values::stride_holds};

/// Masks and phis are written as variables, which LLVM then promotes to registers.
class function_widener {
public:
  function_widener(llvm::Function& scalar, llvm::Function& wide, lane_group group,
                   const shape_map& inputs, const instruction_set& processor)
      : flow_(scalar), shapes_(flow_, inputs), schedule_(schedule_blocks(flow_, shapes_)),
        builder_(scalar.getContext(), group, processor), scalar_(scalar), wide_(wide) {}

  void widen(const widening& request) {
    builder_.reports = request.reports;
    builder_.is_at_border = request.is_at_border;
    builder_.SetInsertPoint(llvm::BasicBlock::Create(wide_.getContext(), "", &wide_));
    bind_parameters(request.is_partial);
    for (const llvm::BasicBlock* block : flow_.order())
      declare(*block);
    builder_.CreateBr(starts_[flow_.order().front()]);
    for (const llvm::BasicBlock* block : flow_.order())
      emit(*block);
  }

private:
  void bind_parameters(bool is_partial) {
    for (const auto& [from, to] : llvm::zip(scalar_.args(), wide_.args()))
      values_[&from] = shapes_.of(&from).is_linear() ? position_values(to, shapes_.of(&from).stride)
                                                     : lane_values{&to, nullptr, nullptr};
    if (is_partial)
      entry_mask_ = builder_.CreateICmpSLT(
          builder_.CreateAnd(builder_.steps(builder_.getInt32Ty(), 1), builder_.row_lanes - 1),
          builder_.broadcast(wide_.getArg(active_lanes)));
  }

  lane_values position_values(llvm::Argument& parameter, std::int64_t stride) {
    llvm::Value* const start = is_wavefront_ && parameter.getArgNo() != thread_slot
                                   ? static_cast<llvm::Value*>(builder_.getInt32(0))
                                   : &parameter;
    llvm::Value* row_step = builder_.getInt32(parameter.getArgNo() == thread_y ? 1 : 0);
    if (parameter.getArgNo() == thread_slot && builder_.rows > 1)
      row_step = wide_.getArg(row_slots);
    llvm::SmallVector<std::uint32_t> columns, rows;
    for (unsigned lane = 0; lane < builder_.lanes; ++lane) {
      columns.push_back(lane % builder_.row_lanes * stride);
      rows.push_back(lane / builder_.row_lanes);
    }
    llvm::Value* const offsets = builder_.CreateAdd(
        builder_.CreateMul(builder_.broadcast(row_step),
                           llvm::ConstantDataVector::get(wide_.getContext(), rows)),
        llvm::ConstantDataVector::get(wide_.getContext(), columns));
    llvm::Value* const first = builder_.for_each_row([&](unsigned row) -> llvm::Value* {
      if (row == 0)
        return start;
      return builder_.CreateNSWAdd(start, builder_.CreateNSWMul(row_step, builder_.getInt32(row)));
    });
    return {first, builder_.CreateAdd(builder_.broadcast(start), offsets), nullptr};
  }

  llvm::Type* mask_type() { return builder_.wide_type(builder_.getInt1Ty()); }

  void declare(const llvm::BasicBlock& block) {
    starts_[&block] = builder_.new_block();
    if (const llvm::BasicBlock* const scope = flow_.scope_of(&block)) {
      scoped_[scope].push_back(&block);
      if (schedule_.lookup(&block).mask_owner == &block)
        mask_variables_[&block] = builder_.new_variable(mask_type());
    }
    if (flow_.loops().isLoopHeader(&block) && is_enabled(pass::idle_iterations) &&
        suits_idle_iterations(*flow_.loop_of(&block), shapes_))
      turn_counters_[flow_.loop_of(&block)] = builder_.new_variable(builder_.getInt32Ty());
    for (const llvm::PHINode& phi : block.phis()) {
      const shape form = shapes_.of(&phi);
      phi_variables_[&phi] = {
          form.is_varying()
              ? nullptr
              : builder_.new_variable(form.is_linear() ? builder_.first_type(phi.getType())
                                                       : phi.getType()),
          form.is_uniform() ? nullptr : builder_.new_variable(builder_.wide_type(phi.getType())),
          form.is_linear() ? builder_.new_variable(builder_.getInt1Ty()) : nullptr};
    }
  }

  lane_values values_of(llvm::Value* value) const {
    const auto found = values_.find(value);
    return found != values_.end() ? found->second : lane_values{value, nullptr, nullptr};
  }

  static llvm::Type* type_in(llvm::Value* variable) {
    return llvm::cast<llvm::AllocaInst>(variable)->getAllocatedType();
  }
  llvm::Value* read(llvm::Value* variable) {
    return builder_.CreateLoad(type_in(variable), variable);
  }

  void emit(const llvm::BasicBlock& block) {
    const block_plan plan = schedule_.lookup(&block);
    builder_.SetInsertPoint(starts_[&block]);
    llvm::Value* const owners_variable = mask_variables_.lookup(plan.mask_owner);
    llvm::Value* const mask = owners_variable != nullptr ? read(owners_variable) : entry_mask_;
    const bool is_predicated =
        plan.skip_to != nullptr &&
        suits_predication(block, *plan.skip_to, flow_, shapes_, builder_.processor);
    if (plan.skip_to != nullptr && !is_predicated) {
      llvm::BasicBlock* const body = builder_.new_block();
      builder_.CreateCondBr(goes_on(block, mask), body, starts_[plan.skip_to]);
      builder_.SetInsertPoint(body);
    }
    for (const llvm::PHINode& phi : block.phis())
      for (const auto field : lane_value_fields)
        if (llvm::Value* const variable = phi_variables_[&phi].*field)
          values_[&phi].*field = read(variable);
    for (const llvm::BasicBlock* later : scoped_.lookup(&block))
      reset_variables(*later);

    llvm::Value* const turns = turn_counters_.lookup(flow_.loop_of(&block));
    if (turns != nullptr && flow_.loops().isLoopHeader(&block))
      builder_.CreateStore(builder_.CreateAdd(read(turns), builder_.getInt32(1)), turns);

    if (mask != nullptr && !is_predicated && turns == nullptr && gains_from_full_mask(block))
      emit_full_and_masked(block, mask, builder_.all(mask));
    else
      emit_instructions(block, mask);
    emit_terminator(block, plan, mask);
  }

  /// Whether a lane is active. A loop that may idle is asked that only in every eighth iteration.
  llvm::Value* goes_on(const llvm::BasicBlock& block, llvm::Value* mask) {
    llvm::Value* const turns = turn_counters_.lookup(flow_.loop_of(&block));
    if (turns == nullptr)
      return builder_.any(mask);
    return builder_.choose(
        builder_.CreateIsNotNull(builder_.CreateAnd(read(turns), 7)),
        [&] { return builder_.getTrue(); }, [&] { return builder_.any(mask); }, 2000);
  }

  void reset_variables(const llvm::BasicBlock& block) {
    if (llvm::Value* const turns = turn_counters_.lookup(flow_.loop_of(&block));
        turns != nullptr && flow_.loops().isLoopHeader(&block))
      builder_.CreateStore(builder_.getInt32(0), turns);
    if (llvm::Value* const variable = mask_variables_.lookup(&block))
      builder_.CreateStore(llvm::Constant::getNullValue(mask_type()), variable);
    for (const llvm::PHINode& phi : block.phis())
      for (const auto field : lane_value_fields)
        if (llvm::Value* const variable = phi_variables_[&phi].*field)
          builder_.CreateStore(llvm::PoisonValue::get(type_in(variable)), variable);
  }

  static auto body_of(const llvm::BasicBlock& block) {
    return llvm::make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator());
  }

  void emit_instructions(const llvm::BasicBlock& block, llvm::Value* mask) {
    const auto lookup = [this](llvm::Value* value) { return values_of(value); };
    for (const llvm::Instruction& instruction : body_of(block)) {
      if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
          load != nullptr && shapes_.of(load).is_uniform() &&
          turn_counters_.contains(flow_.loop_of(&block))) {
        values_[load] = {builder_.CreateAlignedLoad(
            load->getType(), builder_.unless_idle(mask, values_of(load->getOperand(0)).first),
            llvm::Align(1))};
        continue;
      }
      values_[&instruction] = widen_instruction(builder_, instruction, lookup, shapes_, mask);
    }
  }

  /// A masked access costs several times a plain one, unless it has a mask register and is in
  /// cache.
  bool gains_from_full_mask(const llvm::BasicBlock& block) const {
    // A partial wavefront is rare, and its code is long.
    if (is_wavefront_ && entry_mask_ != nullptr)
      return false;
    const bool prefers_mask =
        builder_.processor.has_mask_registers && has_mixed_lanes(block, shapes_);
    return llvm::any_of(block, [&](const llvm::Instruction& instruction) {
      const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction);
      return instruction.isAtomic() || moves_record(instruction) ||
             walks_distant_row(instruction) ||
             (address != nullptr && shapes_.of(address).is_linear() &&
              !(builder_.is_at_border && builder_.processor.has_mask_registers) &&
              (!prefers_mask || may_be_global(address)));
    });
  }

  /// Most groups of lanes are wholly on one side of a guard such as `i < n`.
  void emit_full_and_masked(const llvm::BasicBlock& block, llvm::Value* mask,
                            llvm::Value* is_full) {
    std::vector<lane_values> if_full;
    llvm::BasicBlock* full_end = nullptr;
    llvm::BasicBlock* masked_end = nullptr;
    builder_.choose(
        is_full,
        [&] {
          emit_instructions(block, nullptr);
          for (const llvm::Instruction& instruction : body_of(block))
            if_full.push_back(values_[&instruction]);
          full_end = builder_.GetInsertBlock();
          return nullptr;
        },
        [&] {
          emit_instructions(block, mask);
          masked_end = builder_.GetInsertBlock();
          return nullptr;
        });
    for (const auto& [instruction, full] : llvm::zip(body_of(block), if_full)) {
      // An access in a later block may repeat the arithmetic of its address.
      const bool is_needed =
          instruction.getType()->isIntegerTy() ||
          (instruction.getType()->isPointerTy() && shapes_.of(&instruction).is_uniform()) ||
          instruction.isUsedOutsideOfBlock(&block) ||
          llvm::any_of(instruction.users(), [&](const llvm::User* user) {
            return user == block.getTerminator() || llvm::isa<llvm::PHINode>(user);
          });
      for (const auto field : lane_value_fields)
        if (llvm::Value*& masked = values_[&instruction].*field;
            is_needed && masked != full.*field) {
          llvm::PHINode* const either = builder_.CreatePHI(masked->getType(), 2);
          either->addIncoming(full.*field, full_end);
          either->addIncoming(masked, masked_end);
          masked = either;
        }
    }
  }

  /// `running` are the lanes in `from`, and `mask` those of them that take the edge.
  void take_edge(const llvm::BasicBlock& from, const llvm::BasicBlock& to, llvm::Value* running,
                 llvm::Value* mask) {
    if (llvm::Value* const variable = mask_variables_.lookup(&to)) {
      llvm::Value* const arriving =
          mask != nullptr ? mask : llvm::Constant::getAllOnesValue(mask_type());
      builder_.CreateStore(
          flow_.loops().isLoopHeader(&to) ? arriving : builder_.CreateOr(read(variable), arriving),
          variable);
    }
    // Every running lane saves its values, and saves others if it comes by a later edge. That
    // spares a loop the exit's mask, and a chain of tests the values that stay the same along it.
    const llvm::BasicBlock* const before = from.getSinglePredecessor();
    const bool continues_chain = shapes_.joins(&to) && shapes_.diverges(before) &&
                                 llvm::is_contained(llvm::successors(before), &to);
    for (const llvm::PHINode& phi : to.phis()) {
      llvm::Value* const value = phi.getIncomingValueForBlock(&from);
      if (continues_chain && phi.getIncomingValueForBlock(before) == value)
        continue;
      const lane_values incoming = values_of(value);
      const lane_values variables = phi_variables_[&phi];
      if (variables.first != nullptr)
        builder_.CreateStore(variables.wide == nullptr ? incoming.first
                                                       : builder_.for_each_row([&](unsigned row) {
                                                           return builder_.first_of(incoming, row);
                                                         }),
                             variables.first);
      if (variables.wide != nullptr)
        builder_.CreateStore(builder_.blend(shapes_.joins(&to) ? running : nullptr,
                                            builder_.wide(incoming), read(variables.wide)),
                             variables.wide);
      if (variables.stride_holds != nullptr)
        builder_.CreateStore(incoming.stride_holds != nullptr ? incoming.stride_holds
                                                              : builder_.getTrue(),
                             variables.stride_holds);
    }
  }

  void emit_terminator(const llvm::BasicBlock& block, const block_plan& plan, llvm::Value* mask) {
    builder_.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
    const auto* const branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr) {
      builder_.CreateRetVoid();
      return;
    }
    if (shapes_.diverges(&block))
      return emit_divergent_branch(*branch, plan, mask);

    llvm::SmallVector<llvm::BasicBlock*, 2> edges = {builder_.GetInsertBlock()};
    if (branch->isConditional()) {
      edges = {builder_.new_block(), builder_.new_block()};
      builder_.CreateCondBr(values_of(branch->getCondition()).first, edges[0], edges[1]);
    }
    for (const auto& [side, edge] : llvm::enumerate(edges)) {
      builder_.SetInsertPoint(edge);
      take_edge(block, *branch->getSuccessor(side), mask, mask);
      builder_.CreateBr(starts_[plan.continue_at[side]]);
    }
  }

  void emit_divergent_branch(const llvm::BranchInst& branch, const block_plan& plan,
                             llvm::Value* mask) {
    llvm::Value* const condition = builder_.wide(values_of(branch.getCondition()));
    std::array<llvm::Value*, 2> takers = {condition, builder_.CreateNot(condition)};
    std::optional<unsigned> back_edge;
    for (unsigned side = 0; side < takers.size(); ++side) {
      // A select, since an inactive lane's condition may be poison.
      if (mask != nullptr)
        takers[side] = builder_.CreateLogicalAnd(mask, takers[side]);
      take_edge(*branch.getParent(), *branch.getSuccessor(side), mask, takers[side]);
      if (flow_.position(branch.getSuccessor(side)) <= flow_.position(branch.getParent()))
        back_edge = side;
    }
    if (back_edge)
      builder_.CreateCondBr(goes_on(*branch.getParent(), takers[*back_edge]),
                            starts_[plan.continue_at[*back_edge]],
                            starts_[plan.continue_at[1 - *back_edge]]);
    else
      builder_.CreateBr(starts_[plan.continue_at.front()]);
  }

  const control_flow flow_;
  const shape_analysis shapes_;
  const block_schedule schedule_;
  wide_builder builder_;
  llvm::Function& scalar_;
  llvm::Function& wide_;
  const bool is_wavefront_ = scalar_.hasFnAttribute(primitive::in_one_wavefront);
  llvm::Value* entry_mask_ = nullptr;
  llvm::DenseMap<const llvm::Value*, lane_values> values_;
  llvm::DenseMap<const llvm::PHINode*, lane_values> phi_variables_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::Value*> mask_variables_;
  llvm::DenseMap<const llvm::Loop*, llvm::Value*> turn_counters_; ///< Of loops that may idle.
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> starts_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<const llvm::BasicBlock*, 2>> scoped_;
};

} // namespace

llvm::Function* widen(llvm::Function& region, const widening& request,
                      const instruction_set& processor) {
  // A copy, whose debug scopes the wide function can take over.
  llvm::ValueToValueMapTy twins;
  llvm::Function* const scalar = llvm::CloneFunction(&region, twins);
  llvm::Function* const wide =
      llvm::Function::Create(region.getFunctionType(), region.getLinkage(),
                             region.getName() + ".wide", region.getParent());
  wide->setAttributes(region.getAttributes());
  wide->setSubprogram(scalar->getSubprogram());
  merge_record_accesses(*scalar);
  const shape_map inputs = position_shapes(*scalar, request.group.rows > 1);
  function_widener(*scalar, *wide, request.group, inputs, processor).widen(request);
  scalar->eraseFromParent();
  return wide;
}

} // namespace hcamp::compiler::cpu

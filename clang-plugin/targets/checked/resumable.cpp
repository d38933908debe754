#include "targets/checked/resumable.h"

#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "targets/checked/pauses.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler::checker {
namespace {

/// Marks the locals that stay on the stack. Each holds a pointer by which a debugger finds others.
constexpr llvm::StringLiteral slot_mark = "hcamp.slot";

class state_reader : public llvm::IRBuilder<> {
public:
  explicit state_reader(llvm::Instruction* before)
      : IRBuilder(before), body_(*before->getFunction()) {
    SetCurrentDebugLocation({});
  }

  llvm::Value* offset_by(llvm::Value* base, std::uint64_t offset) {
    return CreateConstGEP1_64(getInt8Ty(), base, offset);
  }

  llvm::Value* field(llvm::Type* type, std::size_t offset) {
    return CreateLoad(type, offset_by(body_.getArg(1), offset));
  }

  llvm::AllocaInst* new_slot() {
    llvm::AllocaInst* const slot =
        llvm::IRBuilder<>(&body_.getEntryBlock().front()).CreateAlloca(getPtrTy());
    slot->setMetadata(slot_mark, llvm::MDNode::get(getContext(), {}));
    return slot;
  }

private:
  llvm::Function& body_;
};

std::uint64_t reserve(std::uint64_t& end, std::uint64_t bytes, llvm::Align alignment,
                      code_description& description) {
  description.alignment = std::max(description.alignment, alignment);
  const std::uint64_t offset = llvm::alignTo(end, alignment);
  end = offset + bytes;
  return offset;
}

std::uint64_t reserve(std::uint64_t& end, const llvm::GlobalVariable& variable,
                      code_description& description) {
  return reserve(end, variable.getDataLayout().getTypeAllocSize(variable.getValueType()),
                 variable.getAlign().valueOrOne(), description);
}

/// The function gives 0 wherever it returned.
void return_pause(kernel_module& kernel) {
  llvm::Function& old = *kernel.body;
  llvm::IRBuilder<> builder(old.getContext());
  llvm::Function* const body = llvm::Function::Create(
      llvm::FunctionType::get(builder.getInt32Ty(), old.getFunctionType()->params(), false),
      llvm::GlobalValue::ExternalLinkage, "", old.getParent());
  body->setSubprogram(old.getSubprogram());
  body->setUWTableKind(llvm::UWTableKind::Default);
  body->takeName(&old);
  body->splice(body->begin(), &old);
  for (auto&& [before, after] : llvm::zip(old.args(), body->args()))
    before.replaceAllUsesWith(&after);
  old.eraseFromParent();
  kernel.body = body;

  for (llvm::BasicBlock& block : *body)
    if (auto* const end = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(end);
      builder.CreateRet(builder.getInt32(0));
      end->eraseFromParent();
    }
}

/// A new entry block leads to the start or to the code after a pause, which becomes a return.
void cut_at_pauses(llvm::Function& body) {
  llvm::BasicBlock* const start = &body.getEntryBlock();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(body.getContext(), "", &body, start));
  llvm::SwitchInst* const dispatch = builder.CreateSwitch(builder.getInt32(0), start);
  dispatch->setCondition(
      state_reader(dispatch).field(builder.getInt32Ty(), offsetof(hcamp_check_thread, pause)));
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body)))
    if (llvm::isa<llvm::AllocaInst>(instruction))
      instruction.moveBefore(&body.getEntryBlock().front());

  for (llvm::CallInst* pause : primitive::calls_of(*body.getParent(), pause_primitive)) {
    auto* const number = llvm::cast<llvm::ConstantInt>(pause->getArgOperand(0));
    llvm::BasicBlock* const block = pause->getParent();
    dispatch->addCase(number, block->splitBasicBlock(pause->getNextNode()));
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(pause);
    builder.CreateRet(number);
    pause->eraseFromParent();
  }
}

/// Those that cross a pause no longer dominate their uses.
void keep_crossing_values(llvm::Function& body) {
  const llvm::DominatorTree dominators(body);
  llvm::SmallVector<std::pair<llvm::Instruction*, llvm::SmallVector<llvm::Use*>>> crossings;
  for (llvm::Instruction& value : llvm::instructions(body)) {
    llvm::SmallVector<llvm::Use*> uses;
    for (llvm::Use& use : value.uses())
      if (!dominators.dominates(&value, use))
        uses.push_back(&use);
    if (!uses.empty())
      crossings.emplace_back(&value, std::move(uses));
  }
  for (const auto& [value, uses] : crossings) {
    llvm::IRBuilder<> builder(&body.getEntryBlock().front());
    llvm::AllocaInst* const kept = builder.CreateAlloca(value->getType());
    builder.SetInsertPoint(*value->getInsertionPointAfterDef());
    builder.CreateStore(value, kept);
    for (llvm::Use* use : uses) {
      if (use->get() != value)
        continue;
      auto* const phi = llvm::dyn_cast<llvm::PHINode>(use->getUser());
      builder.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(*use)->getTerminator()
                                            : llvm::cast<llvm::Instruction>(use->getUser()));
      llvm::Value* const restored = builder.CreateLoad(value->getType(), kept);
      if (phi != nullptr)
        phi->setIncomingValueForBlock(phi->getIncomingBlock(*use), restored);
      else
        use->set(restored);
    }
  }
}

/// Gives each use its own address, which instruction selection folds into the access.
void rebase(llvm::AllocaInst& local, llvm::Value* frame, std::uint64_t offset) {
  while (!local.use_empty()) {
    llvm::Use& use = *local.use_begin();
    auto* const phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
    llvm::IRBuilder<> builder(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator()
                                             : llvm::cast<llvm::Instruction>(use.getUser()));
    llvm::Value* const address = builder.CreateConstGEP1_64(builder.getInt8Ty(), frame, offset);
    if (phi != nullptr)
      phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address);
    else
      use.set(address);
  }
  local.eraseFromParent();
}

void move_locals_to_frame(llvm::Function& body, debug_variables& variables,
                          code_description& description) {
  llvm::BasicBlock& entry = body.getEntryBlock();
  state_reader reader(entry.getTerminator());
  llvm::Value* const frame = reader.field(reader.getPtrTy(), offsetof(hcamp_check_thread, frame));
  llvm::SmallVector<llvm::AllocaInst*> locals;
  for (llvm::Instruction& instruction : entry)
    if (auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (!local->hasMetadata(slot_mark))
        locals.push_back(local);
      else
        reader.CreateStore(
            reader.field(reader.getPtrTy(), offsetof(hcamp_check_thread, tile_memory)), local,
            /*isVolatile=*/true);
    }
  llvm::AllocaInst* const slot = reader.new_slot();
  reader.CreateStore(frame, slot, /*isVolatile=*/true);

  llvm::Align largest;
  llvm::DenseMap<const llvm::Value*, std::uint64_t> offsets;
  for (llvm::AllocaInst* local : locals) {
    largest = std::max(largest, local->getAlign());
    offsets[local] =
        reserve(description.frame_bytes, *local->getAllocationSize(body.getDataLayout()),
                local->getAlign(), description);
  }
  variables.move(offsets, *slot);
  for (llvm::AllocaInst* local : locals)
    rebase(*local, frame, offsets[local]);
  description.frame_bytes = llvm::alignTo(description.frame_bytes, largest);
}

} // namespace

tile_layout lay_out_tile_variables(llvm::Module& module, const debug_variables& variables,
                                   const kernel_interface& unchecked,
                                   code_description& description) {
  tile_layout layout;
  std::uint64_t end = 0;
  for (const llvm::GlobalVariable* variable : tile_variables(module)) {
    const std::uint64_t offset = layout.offsets[variable] = reserve(end, *variable, description);
    description.tile_variables.push_back(
        {variables.name_of(*variable), variable->getValueType(), offset});
  }
  const bool has_dynamic_memory =
      primitive::first_call_of(module, primitive::dynamic_tile_memory) != nullptr;
  // The offset of the dynamic memory is a multiple of the alignment that its uses need.
  if (has_dynamic_memory && unchecked.tile_bytes != 0)
    description.alignment =
        std::max(description.alignment,
                 llvm::commonAlignment(llvm::Align(HCAMP_MAX_TILE_BYTES), unchecked.tile_bytes));
  layout.bytes = end <= unchecked.tile_bytes || !has_dynamic_memory
                     ? std::max<std::uint64_t>(end, unchecked.tile_bytes)
                     : llvm::alignTo(end, description.alignment);
  return layout;
}

void read_thread_state(kernel_module& kernel, const tile_layout& tile, debug_variables& variables,
                       code_description& description) {
  llvm::Module& module = *kernel.module;
  const auto replace = [&](llvm::StringRef name, const auto& value_for) {
    for (llvm::CallInst* call : primitive::calls_of(module, name)) {
      state_reader reader(call);
      primitive::replace(*call, value_for(reader, *call));
    }
  };
  for (const auto& [name, first] :
       {std::pair(primitive::thread, offsetof(hcamp_check_thread, thread)),
        {primitive::tile, offsetof(hcamp_check_thread, tile)}})
    replace(name, [first](state_reader& reader, const llvm::CallInst& call) {
      return reader.field(reader.getInt32Ty(),
                          first + primitive::axis_of(call) * sizeof(std::int32_t));
    });
  // x86 has one counter, and it ticks at a constant rate.
  replace("llvm.readsteadycounter", [](state_reader& reader, const llvm::CallInst& /*call*/) {
    return reader.CreateIntrinsic(llvm::Intrinsic::readcyclecounter, {}, {});
  });
  replace(primitive::static_tile_bytes, [&](state_reader& reader, const llvm::CallInst& /*call*/) {
    return reader.getInt32(tile.bytes);
  });

  const auto all = tile_variables(module);
  llvm::DenseMap<const llvm::Value*, std::uint64_t> offsets;
  std::uint64_t exchange_end = 0;
  for (const llvm::GlobalVariable* variable : all)
    if (!tile.offsets.contains(variable))
      offsets[variable] = reserve(exchange_end, *variable, description);
  description.exchange_bytes = llvm::alignTo(exchange_end, description.alignment);
  for (const auto& [variable, offset] : tile.offsets)
    offsets[variable] = description.exchange_bytes + offset;

  const auto address_in_tile = [](state_reader& reader, std::uint64_t offset) {
    return reader.offset_by(
        reader.field(reader.getPtrTy(), offsetof(hcamp_check_thread, tile_memory)), offset);
  };
  for (const auto& [name, offset] : {std::pair(primitive::tile_memory, std::uint32_t{0}),
                                     {primitive::dynamic_tile_memory, tile.bytes}})
    replace(name, [&, offset](state_reader& reader, const llvm::CallInst& /*call*/) {
      return address_in_tile(reader, description.exchange_bytes + offset);
    });
  if (all.empty())
    return;
  for (llvm::GlobalVariable* variable : all)
    llvm::convertUsersOfConstantsToInstructions({variable});
  state_reader reader(&kernel.body->getEntryBlock().front());
  llvm::AllocaInst* const slot = reader.new_slot();
  pin(*slot, *slot->getNextNode());
  variables.move(offsets, *slot);
  for (llvm::GlobalVariable* variable : all) {
    variable->replaceAllUsesWith(address_in_tile(reader, offsets[variable]));
    variable->eraseFromParent();
  }
}

void make_resumable(kernel_module& kernel, debug_variables& variables,
                    code_description& description) {
  unpin_all(*kernel.module);
  return_pause(kernel);
  cut_at_pauses(*kernel.body);
  keep_crossing_values(*kernel.body);
  move_locals_to_frame(*kernel.body, variables, description);
  variables.attach(*kernel.body);
}

} // namespace hcamp::compiler::checker

#include "targets/cpu/widen/wide_builder.h"

#include "ir/remarks.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hcamp::compiler::cpu {
namespace {

llvm::SmallVector<llvm::Type*> parts_of(llvm::Type* type) {
  if (const auto* const vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return llvm::SmallVector<llvm::Type*>(vector->getNumElements(), vector->getElementType());
  if (type->isArrayTy())
    return llvm::SmallVector<llvm::Type*>(type->getArrayNumElements(), type->getArrayElementType());
  return llvm::SmallVector<llvm::Type*>(type->subtypes());
}

bool has_parts(const llvm::Type* type) { return type->isAggregateType() || type->isVectorTy(); }

llvm::Value* get_part(llvm::IRBuilder<>& builder, llvm::Value* whole, unsigned part) {
  return whole->getType()->isVectorTy() ? builder.CreateExtractElement(whole, part)
                                        : builder.CreateExtractValue(whole, part);
}

llvm::Value* assemble(llvm::IRBuilder<>& builder, llvm::Type* type,
                      llvm::function_ref<llvm::Value*(unsigned)> make_part) {
  llvm::Value* whole = llvm::PoisonValue::get(type);
  for (unsigned part = 0; part < parts_of(type).size(); ++part)
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, make_part(part), part)
                               : builder.CreateInsertValue(whole, make_part(part), part);
  return whole;
}

/// A vector of odd-sized integers is packed in memory, so its lanes would have no address.
llvm::Type* addressable(llvm::Type* scalar) {
  if (!scalar->isIntegerTy())
    return scalar;
  return scalar->getWithNewBitWidth(
      std::max<unsigned>(8, llvm::PowerOf2Ceil(scalar->getIntegerBitWidth())));
}

llvm::Type* memory_type(llvm::Type* scalar, unsigned lanes) {
  if (!has_parts(scalar))
    return llvm::FixedVectorType::get(addressable(scalar), lanes);
  llvm::SmallVector<llvm::Type*> parts = parts_of(scalar);
  for (llvm::Type*& part : parts)
    part = memory_type(part, lanes);
  return llvm::StructType::get(scalar->getContext(), parts);
}

/// Calls `visit` with the memory of each vector within a spilled value, and the path to it.
void for_each_leaf(llvm::IRBuilder<>& builder, llvm::Value* memory, llvm::Value* value,
                   llvm::Type* scalar, unsigned lanes,
                   llvm::function_ref<void(llvm::Value*, llvm::Value*, llvm::Type*)> visit) {
  if (!has_parts(scalar))
    return visit(memory, value, scalar);
  for (const auto& [part, type] : llvm::enumerate(parts_of(scalar)))
    for_each_leaf(builder, builder.CreateStructGEP(memory_type(scalar, lanes), memory, part),
                  get_part(builder, value, part), type, lanes, visit);
}

} // namespace

llvm::Type* wide_builder::wide_type(llvm::Type* scalar) {
  if (!has_parts(scalar))
    return llvm::FixedVectorType::get(scalar, lanes);
  llvm::SmallVector<llvm::Type*> parts = parts_of(scalar);
  for (llvm::Type*& part : parts)
    part = wide_type(part);
  return llvm::StructType::get(getContext(), parts);
}

llvm::Value* wide_builder::broadcast(llvm::Value* scalar) {
  // Without a fence, LLVM would repeat a ballot as a mask, one lane at a time.
  if (const auto* const bits = llvm::dyn_cast<llvm::BitCastInst>(scalar);
      bits != nullptr && bits->getSrcTy()->isIntOrIntVectorTy(1) &&
      bits->getType()->isIntegerTy(64))
    scalar = CreateBitCast(
        CreateArithmeticFence(CreateBitCast(scalar, getDoubleTy()), getDoubleTy()), getInt64Ty());
  if (!has_parts(scalar->getType()))
    return CreateVectorSplat(lanes, scalar);
  return assemble(*this, wide_type(scalar->getType()),
                  [&](unsigned part) { return broadcast(get_part(*this, scalar, part)); });
}

llvm::Constant* wide_builder::steps(llvm::Type* integer, std::int64_t step) const {
  llvm::SmallVector<llvm::Constant*> values;
  for (std::int64_t lane = 0; lane < lanes; ++lane)
    values.push_back(llvm::ConstantInt::getSigned(integer, lane * step));
  return llvm::ConstantVector::get(values);
}

llvm::Value* wide_builder::blend(llvm::Value* mask, llvm::Value* chosen, llvm::Value* otherwise) {
  if (mask == nullptr)
    return chosen;
  if (chosen->getType()->isVectorTy())
    return CreateSelect(mask, chosen, otherwise);
  return assemble(*this, chosen->getType(), [&](unsigned part) {
    return blend(mask, CreateExtractValue(chosen, part), CreateExtractValue(otherwise, part));
  });
}

llvm::Value* wide_builder::slice(llvm::Value* vector, unsigned start, unsigned length) {
  if (vector == nullptr ||
      llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements() == length)
    return vector;
  return CreateShuffleVector(vector, llvm::createSequentialMask(start, length, 0));
}

llvm::Value* wide_builder::in_pieces(unsigned length,
                                     llvm::function_ref<llvm::Value*(unsigned)> make_piece) {
  llvm::SmallVector<llvm::Value*> pieces;
  for (unsigned start = 0; start < lanes; start += length)
    pieces.push_back(make_piece(start));
  return pieces.size() == 1 || !pieces.front()->getType()->isVectorTy()
             ? pieces.front()
             : llvm::concatenateVectors(*this, pieces);
}

llvm::Type* wide_builder::first_type(llvm::Type* scalar) const {
  return rows == 1 ? scalar : llvm::ArrayType::get(scalar, rows);
}

llvm::Value* wide_builder::first_of(const lane_values& value, unsigned row) {
  if (rows == 1 || value.wide == nullptr)
    return value.first;
  llvm::Value* const known = llvm::FindInsertedValue(value.first, row);
  return known != nullptr ? known : CreateExtractValue(value.first, row);
}

llvm::Value* wide_builder::for_each_row(llvm::function_ref<llvm::Value*(unsigned)> make_first) {
  llvm::Value* const top = make_first(0);
  return rows == 1 ? top : assemble(*this, first_type(top->getType()), [&](unsigned row) {
    return row == 0 ? top : make_first(row);
  });
}

void wide_builder::report_slow(const llvm::Instruction& instruction,
                               const llvm::Twine& text) const {
  if (reports)
    remark_on(instruction, verdict::missed, text);
}

llvm::Value* wide_builder::unless_idle(llvm::Value* mask, llvm::Value* address) {
  llvm::Module& module = *GetInsertBlock()->getModule();
  llvm::Type* const type = llvm::ArrayType::get(getInt64Ty(), lane_group::most_threads);
  llvm::Constant* const zeros = module.getOrInsertGlobal("hcamp.zeros", type, [&] {
    return new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::PrivateLinkage,
                                    llvm::Constant::getNullValue(type), "hcamp.zeros");
  });
  return CreateSelect(CreateOrReduce(mask), address, zeros);
}

llvm::Function* wide_builder::open_like(llvm::Function& model, llvm::FunctionType* type) {
  auto* const function =
      llvm::Function::Create(type != nullptr ? type : model.getFunctionType(),
                             llvm::GlobalValue::ExternalLinkage, "", model.getParent());
  if (type == nullptr)
    function->setAttributes(model.getAttributes());
  SetInsertPoint(llvm::BasicBlock::Create(getContext(), "", function));
  if (const llvm::DISubprogram* const scope = model.getSubprogram()) {
    function->setSubprogram(llvm::MDNode::replaceWithDistinct(scope->clone()));
    SetCurrentDebugLocation(
        llvm::DILocation::get(getContext(), scope->getLine(), 0, function->getSubprogram()));
  }
  return function;
}

llvm::BasicBlock* wide_builder::new_block() {
  return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
}

llvm::AllocaInst* wide_builder::new_variable(llvm::Type* type) {
  llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

llvm::Value* wide_builder::choose(llvm::Value* condition, emitter likely, emitter unlikely,
                                  unsigned odds) {
  const std::array<llvm::BasicBlock*, 2> starts = {new_block(), new_block()};
  llvm::BasicBlock* const join = new_block();
  CreateCondBr(condition, starts[0], starts[1],
               llvm::MDBuilder(getContext()).createBranchWeights(odds, 1));
  llvm::PHINode* result = nullptr;
  for (const auto& [start, emit] : llvm::zip(starts, std::array{likely, unlikely})) {
    SetInsertPoint(start);
    const llvm::SaveAndRestore reporting(reports, reports && start == starts[0]);
    if (llvm::Value* const value = emit(); value != nullptr && !value->getType()->isVoidTy()) {
      if (result == nullptr)
        result = llvm::IRBuilder<>(join).CreatePHI(value->getType(), 2);
      result->addIncoming(value, GetInsertBlock());
    }
    CreateBr(join);
  }
  SetInsertPoint(join);
  return result;
}

llvm::Value* wide_builder::spill(llvm::Value* wide_value, llvm::Type* scalar) {
  llvm::AllocaInst* const memory = new_variable(memory_type(scalar, lanes));
  memory->setAlignment(llvm::Align(HCAMP_BLOCK_ALIGNMENT));
  CreateLifetimeStart(memory);
  for_each_leaf(*this, memory, wide_value, scalar, lanes,
                [&](llvm::Value* address, llvm::Value* vector, llvm::Type* leaf) {
                  CreateAlignedStore(CreateZExtOrBitCast(vector, memory_type(leaf, lanes)), address,
                                     llvm::Align(1));
                });
  return memory;
}

llvm::Value* wide_builder::reload(llvm::Value* memory, llvm::Type* scalar) {
  llvm::Type* const stored = memory_type(scalar, lanes);
  if (!has_parts(scalar))
    return CreateTruncOrBitCast(CreateAlignedLoad(stored, memory, llvm::Align(1)),
                                wide_type(scalar));
  return assemble(*this, wide_type(scalar), [&](unsigned part) {
    return reload(CreateStructGEP(stored, memory, part), parts_of(scalar)[part]);
  });
}

llvm::Value* wide_builder::read_lane(llvm::Value* memory, llvm::Type* scalar, llvm::Value* lane) {
  if (!has_parts(scalar))
    return CreateTruncOrBitCast(
        CreateLoad(addressable(scalar), CreateInBoundsGEP(addressable(scalar), memory, lane)),
        scalar);
  return assemble(*this, scalar, [&](unsigned part) {
    return read_lane(CreateStructGEP(memory_type(scalar, lanes), memory, part),
                     parts_of(scalar)[part], lane);
  });
}

void wide_builder::write_lane(llvm::Value* memory, llvm::Value* scalar, llvm::Value* lane) {
  for_each_leaf(*this, memory, scalar, scalar->getType(), lanes,
                [&](llvm::Value* address, llvm::Value* value, llvm::Type* leaf) {
                  CreateStore(CreateZExtOrBitCast(value, addressable(leaf)),
                              CreateInBoundsGEP(addressable(leaf), address, lane));
                });
}

/// An address is spilled as the narrow indices that it is made from, and put together for each
/// lane.
wide_builder::lane_reader
wide_builder::spill_operand(llvm::Value* value, llvm::Type* scalar,
                            llvm::SmallVectorImpl<llvm::Value*>& memories) {
  if (value->getType() == scalar)
    return [value](llvm::Value* /*lane*/) { return value; };
  auto* const step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr ||
      !llvm::isa<llvm::GetElementPtrInst, llvm::ZExtInst, llvm::SExtInst>(step) ||
      (llvm::isa<llvm::GetElementPtrInst>(step) &&
       llvm::count_if(step->operands(),
                      [](llvm::Value* part) { return part->getType()->isVectorTy(); }) > 1)) {
    llvm::Value* const memory = memories.emplace_back(spill(value, scalar));
    return [this, memory, scalar](llvm::Value* lane) { return read_lane(memory, scalar, lane); };
  }
  std::vector<lane_reader> parts;
  for (llvm::Value* part : step->operands())
    parts.push_back(spill_operand(part, part->getType()->getScalarType(), memories));
  return [this, step, scalar, parts](llvm::Value* lane) {
    llvm::Instruction* const copy = step->clone();
    copy->mutateType(scalar);
    for (const auto& [operand, read] : llvm::zip(copy->operands(), parts))
      operand.set(read(lane));
    return Insert(copy);
  };
}

llvm::Value* wide_builder::lane_by_lane(const llvm::Instruction& instruction,
                                        llvm::ArrayRef<lane_values> operands, llvm::Value* mask) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  report_slow(instruction,
              (call != nullptr ? "the call of '" + call->getCalledOperand()->getName().str() + "'"
               : instruction.isAtomic() ? "this atomic operation"
               : instruction.mayReadOrWriteMemory()
                   ? std::string("this ") + instruction.getOpcodeName()
                   : "this operation") +
                  " runs lane by lane");
  llvm::SmallVector<lane_input> inputs;
  for (const auto& [operand, values] : llvm::zip(instruction.operands(), operands))
    inputs.push_back({values.wide != nullptr ? values.wide : values.first, operand->getType()});
  llvm::Type* const type = instruction.getType();
  llvm::Value* const results =
      type->isVoidTy() ? nullptr : spill(llvm::PoisonValue::get(wide_type(type)), type);

  for_each_lane_with(inputs, mask, [&](llvm::Value* lane, llvm::ArrayRef<llvm::Value*> own) {
    llvm::Instruction* const copy = instruction.clone();
    for (const auto& [operand, value] : llvm::zip(copy->operands(), own))
      operand.set(value);
    Insert(copy);
    if (results != nullptr)
      write_lane(results, copy, lane);
  });
  if (results == nullptr)
    return nullptr;
  llvm::Value* const result = reload(results, type);
  CreateLifetimeEnd(results);
  return result;
}

void wide_builder::for_each_lane_with(llvm::ArrayRef<lane_input> inputs, llvm::Value* mask,
                                      lane_body body) {
  llvm::SmallVector<llvm::Value*> spilled;
  std::vector<lane_reader> readers;
  for (const lane_input& input : inputs)
    readers.push_back(spill_operand(input.value, input.scalar, spilled));
  for_each_lane(mask, [&](llvm::Value* lane) {
    body(lane, llvm::map_to_vector(readers, [&](const lane_reader& read) { return read(lane); }));
  });
  for (llvm::Value* memory : spilled)
    CreateLifetimeEnd(memory);
}

llvm::SmallVector<llvm::Value*> wide_builder::split_addresses(llvm::Value* addresses) {
  llvm::SmallVector<llvm::Value*> spilled, own;
  const lane_reader read = spill_operand(addresses, getPtrTy(), spilled);
  for (unsigned lane = 0; lane < lanes; ++lane)
    own.push_back(read(getInt64(lane)));
  for (llvm::Value* memory : spilled)
    CreateLifetimeEnd(memory);
  return own;
}

/// The loop counts lanes, or clears a mask's bits one by one.
void wide_builder::for_each_lane(llvm::Value* mask, llvm::function_ref<void(llvm::Value*)> body) {
  llvm::IntegerType* const type = getIntNTy(mask != nullptr ? std::max(64U, lanes) : 64);
  const auto number = [&](unsigned value) { return llvm::ConstantInt::get(type, value); };
  llvm::Value* const start = mask != nullptr ? CreateZExt(mask_bits(mask), type) : number(0);
  llvm::BasicBlock* const before = GetInsertBlock();
  llvm::BasicBlock* const loop = new_block();
  llvm::BasicBlock* const after = new_block();
  if (mask != nullptr)
    CreateCondBr(any(mask), loop, after);
  else
    CreateBr(loop);
  SetInsertPoint(loop);
  llvm::PHINode* const state = CreatePHI(type, 2);
  body(mask != nullptr ? CreateTrunc(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, state, getTrue()),
                                     getInt64Ty())
                       : state);
  llvm::Value* const next =
      mask != nullptr ? CreateAnd(state, CreateSub(state, number(1))) : CreateAdd(state, number(1));
  state->addIncoming(start, before);
  state->addIncoming(next, loop);
  CreateCondBr(CreateICmpEQ(next, number(mask != nullptr ? 0 : lanes)), after, loop)
      ->setMetadata(llvm::LLVMContext::MD_loop,
                    unrolling_by(mask != nullptr ? 1 : std::min(8U, lanes / 2)));
  SetInsertPoint(after);
}

llvm::MDNode* wide_builder::unrolling_by(unsigned count) {
  llvm::LLVMContext& context = getContext();
  llvm::MDNode* const request =
      llvm::MDNode::get(context, {llvm::MDString::get(context, "llvm.loop.unroll.count"),
                                  llvm::ConstantAsMetadata::get(getInt32(count))});
  llvm::MDNode* const loop = llvm::MDNode::getDistinct(context, {nullptr, request});
  loop->replaceOperandWith(0, loop);
  return loop;
}

} // namespace hcamp::compiler::cpu

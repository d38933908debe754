#include "lowering/argument_block.h"

#include "ir/primitives.h"
#include "lowering/flatten.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler {
namespace {

/// Gives nothing if the address is put to any use but loads.
std::optional<llvm::SmallVector<llvm::LoadInst*>> loads_through(llvm::Value& address) {
  llvm::SmallVector<llvm::LoadInst*> loads;
  llvm::SmallVector<llvm::User*> pending(address.users());
  while (!pending.empty()) {
    llvm::User* const user = pending.pop_back_val();
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(user))
      loads.push_back(load);
    else if (llvm::isa<llvm::GetElementPtrInst>(user))
      pending.append(user->user_begin(), user->user_end());
    else
      return std::nullopt;
  }
  return loads;
}

std::optional<std::int64_t> offset_in(const llvm::Value& block, const llvm::LoadInst& load) {
  std::int64_t offset = 0;
  return llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset,
                                                load.getDataLayout()) == &block
             ? std::optional(offset)
             : std::nullopt;
}

llvm::Value* at(llvm::IRBuilder<>& builder, llvm::Value* base, std::uint64_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
}

/// Replaces the loads of captured references, if all of them can be seen.
bool bind_in_place(llvm::Argument& block, llvm::ArrayRef<capture> references,
                   llvm::IRBuilder<>& builder) {
  const auto loads = loads_through(block);
  if (!loads)
    return false;
  llvm::SmallVector<std::pair<llvm::LoadInst*, std::uint32_t>> bindings;
  for (llvm::LoadInst* load : *loads) {
    const std::optional<std::int64_t> offset = offset_in(block, *load);
    const auto* const read = llvm::find_if(references, [&](const capture& reference) {
      return offset ? *offset == reference.offset : llvm::StringRef(reference.name).contains('[');
    });
    if (read == references.end())
      continue;
    if (!offset || !load->getType()->isPointerTy())
      return false;
    bindings.emplace_back(load, read->view_offset);
  }
  for (const auto& [load, view_offset] : bindings)
    primitive::replace(*load, at(builder, &block, view_offset));
  return true;
}

/// Builds the kernel object anew in a local, which mostly dissolves into registers.
void bind_in_copy(llvm::Argument& block, llvm::ArrayRef<capture> references,
                  const kernel_interface& interface, llvm::IRBuilder<>& builder) {
  std::vector<byte_move> moves = interface.rearrangement;
  if (interface.rearranged_bytes == 0)
    moves.push_back({0, 0, interface.object_bytes});
  llvm::AllocaInst* const object = builder.CreateAlloca(llvm::ArrayType::get(
      builder.getInt8Ty(), std::max(interface.rearranged_bytes, interface.object_bytes)));
  const llvm::Align alignment(interface.object_alignment);
  object->setAlignment(alignment);
  block.replaceAllUsesWith(object);
  for (const byte_move& move : moves) {
    builder.CreateMemCpy(at(builder, object, move.to), llvm::commonAlignment(alignment, move.to),
                         at(builder, &block, move.from),
                         llvm::commonAlignment(alignment, move.from), move.bytes);
    for (const capture& reference : references)
      if (reference.offset >= move.from && reference.offset < move.from + move.bytes)
        builder.CreateStore(at(builder, &block, reference.view_offset),
                            at(builder, object, move.to + (reference.offset - move.from)));
  }
}

/// What the addresses of a function's accesses are derived from.
struct access_origins {
  explicit access_origins(const llvm::Function& body) {
    for (const llvm::Instruction& instruction : llvm::instructions(body)) {
      if (!instruction.mayReadOrWriteMemory())
        continue;
      const bool is_copy = llvm::isa<llvm::MemTransferInst>(instruction);
      for (const llvm::Use& operand : instruction.operands()) {
        const bool is_first = operand.getOperandNo() == 0;
        if (!operand->getType()->isPointerTy() ||
            (is_first && llvm::isa<llvm::StoreInst>(instruction)))
          continue;
        llvm::getUnderlyingObjects(operand, all, nullptr, /*MaxLookup=*/0);
        if (instruction.mayWriteToMemory() && (!is_copy || is_first))
          llvm::getUnderlyingObjects(operand, written, nullptr, /*MaxLookup=*/0);
        if (instruction.mayReadFromMemory() && (!is_copy || !is_first))
          llvm::getUnderlyingObjects(operand, read, nullptr, /*MaxLookup=*/0);
      }
    }
  }

  llvm::SmallVector<const llvm::Value*> all;
  llvm::SmallVector<const llvm::Value*> read;
  llvm::SmallVector<const llvm::Value*> written;
};

/// Whether one of the origins could be the pointer that the block holds at `offset`.
bool may_include(llvm::ArrayRef<const llvm::Value*> origins, const llvm::Argument& block,
                 std::int64_t offset) {
  return llvm::any_of(origins, [&](const llvm::Value* origin) {
    const auto* const load = llvm::dyn_cast<llvm::LoadInst>(origin);
    if (const auto source = load != nullptr ? offset_in(block, *load) : std::nullopt)
      return *source == offset;
    return !llvm::isa<llvm::AllocaInst, llvm::Constant, llvm::Argument, llvm::CallInst>(origin);
  });
}

} // namespace

void bind_argument_block(kernel_module& kernel, const kernel_interface& interface, bool optimises) {
  llvm::Function& body = *kernel.body;
  llvm::Argument& block = *body.getArg(0);
  llvm::IRBuilder<> builder(&*body.getEntryBlock().begin());
  // An instruction of our own keeps the insertion point alive while loads are replaced.
  auto* const anchor = builder.CreateAlloca(builder.getInt8Ty());
  builder.SetInsertPoint(anchor);

  std::vector<capture> references;
  llvm::copy_if(interface.captures, std::back_inserter(references),
                [](const capture& entry) { return entry.kind == HCAMP_CAPTURE_VIEW_REFERENCE; });
  if (interface.rearranged_bytes != 0 ||
      (!references.empty() && !bind_in_place(block, references, builder)))
    bind_in_copy(block, references, interface, builder);
  body.getArg(1)->replaceAllUsesWith(at(builder, &block, interface.grid_offset));
  anchor->eraseFromParent();

  llvm::AttrBuilder promises(body.getContext());
  promises.addAttribute(llvm::Attribute::NoAlias)
      .addAttribute(llvm::Attribute::NoUndef)
      .addDereferenceableAttr(interface.argument_bytes)
      .addAlignmentAttr(std::max<std::uint64_t>(interface.object_alignment, alignof(hcamp_view)));
  body.setAttributes(
      llvm::AttributeList::get(body.getContext(), body.getAttributes().getFnAttrs(), {},
                               {llvm::AttributeSet::get(body.getContext(), promises)}));
  simplify(kernel, optimises);

  // A `mutable` member is the one way to write to the kernel object. Each thread gets its own.
  if (llvm::is_contained(access_origins(body).written, &block)) {
    kernel_interface whole_block;
    whole_block.object_bytes = interface.argument_bytes;
    whole_block.object_alignment = block.getParamAlign().valueOrOne().value();
    builder.SetInsertPoint(&*body.getEntryBlock().begin());
    bind_in_copy(block, {}, whole_block, builder);
    simplify(kernel, optimises);
  }

  mark_invariant_loads(body);
}

void mark_invariant_loads(llvm::Function& body) {
  const llvm::Argument& block = *body.getArg(0);
  for (llvm::Instruction& instruction : llvm::instructions(body))
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        load != nullptr && llvm::getUnderlyingObject(load->getPointerOperand(), 0) == &block)
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(body.getContext(), {}));
}

void trim_capture_table(const kernel_module& kernel, kernel_interface& interface) {
  const access_origins origins(*kernel.body);
  const llvm::Argument& block = *kernel.body->getArg(0);
  std::erase_if(interface.captures, [&](const capture& entry) {
    return entry.kind == HCAMP_CAPTURE_POINTER && !may_include(origins.all, block, entry.offset);
  });
  static_assert(offsetof(hcamp_view, data) == 0);
  for (capture& entry : interface.captures) {
    if (!may_include(origins.written, block, entry.view_offset))
      entry.flags &= ~HCAMP_CAPTURE_WRITTEN;
    if (!may_include(origins.read, block, entry.view_offset))
      entry.flags |= HCAMP_CAPTURE_NEVER_READ;
  }
  for (variable& entry : interface.variables) {
    if (!may_include(origins.written, block, entry.offset))
      entry.flags &= ~HCAMP_VARIABLE_WRITTEN;
    // What a pointer variable leads to has an origin that is no part of the block.
    constexpr std::int64_t no_offset = -1;
    if (!may_include(origins.all, block, no_offset))
      entry.flags &= ~HCAMP_VARIABLE_FOLLOWED;
  }
}

} // namespace hcamp::compiler

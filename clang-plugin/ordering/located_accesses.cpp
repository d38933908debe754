#include "ordering/located_accesses.h"

#include "ir/primitives.h"
#include "lowering/tile_memory.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::ordering {
namespace {

using value_set = llvm::SmallSetVector<const llvm::Value*, 8>;

value_set tile_roots(llvm::Module& module) {
  value_set roots;
  for (const llvm::GlobalVariable* variable : tile_variables(module))
    roots.insert(variable);
  for (const llvm::StringRef name : {primitive::tile_memory, primitive::dynamic_tile_memory})
    for (const llvm::CallInst* call : primitive::calls_of(module, name))
      roots.insert(call);
  return roots;
}

/// Whether an address that is derived from these may be kept in memory or in another type.
bool any_escapes(value_set addresses) {
  for (std::size_t next = 0; next < addresses.size(); ++next)
    for (const llvm::Use& use : addresses[next]->uses()) {
      const llvm::User* const user = use.getUser();
      if (llvm::isa<llvm::GEPOperator, llvm::PHINode, llvm::SelectInst>(user))
        addresses.insert(user);
      else if (llvm::isa<llvm::StoreInst>(user)
                   ? use.getOperandNo() == 0
                   : !llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst,
                                llvm::ICmpInst, llvm::CallInst>(user))
        return true;
    }
  return false;
}

bool changes_nothing(const llvm::AtomicRMWInst& update) {
  using operation = llvm::AtomicRMWInst;
  const auto* const operand = llvm::dyn_cast<llvm::Constant>(update.getValOperand());
  if (operand == nullptr)
    return false;
  if (llvm::is_contained({operation::And, operation::UMin}, update.getOperation()))
    return operand->isAllOnesValue();
  return operand->isZeroValue() &&
         llvm::is_contained({operation::Add, operation::Sub, operation::Or, operation::Xor,
                             operation::UMax, operation::FAdd, operation::FSub},
                            update.getOperation());
}

class located_access_finder {
public:
  explicit located_access_finder(llvm::Function& body)
      : roots_(tile_roots(*body.getParent())), tile_address_escapes_(any_escapes(roots_)) {
    for (llvm::Instruction& instruction : llvm::instructions(body))
      visit(instruction);
  }

  std::vector<located_access> found;

private:
  void visit(llvm::Instruction& instruction) {
    const auto size_of = [&](const llvm::Value* value) -> std::uint64_t {
      return instruction.getDataLayout().getTypeStoreSize(value->getType());
    };
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      add({load, load->getPointerOperand(), size_of(load), false});
    } else if (auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      add({store, store->getPointerOperand(), size_of(store->getValueOperand()), true});
    } else if (auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      add({update, update->getPointerOperand(), size_of(update), !changes_nothing(*update)});
    } else if (auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
      add({exchange, exchange->getPointerOperand(), size_of(exchange->getNewValOperand()),
           exchange->getNewValOperand() != exchange->getCompareOperand()});
    } else if (auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      const auto* const length = llvm::dyn_cast<llvm::ConstantInt>(block->getLength());
      const std::uint64_t bytes = length != nullptr ? length->getZExtValue() : HCAMP_MAX_TILE_BYTES;
      if (auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
        add({copy, copy->getRawSource(), bytes, false});
      add({block, block->getRawDest(), bytes, true});
    } else if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
               call != nullptr && call->mayWriteToMemory() &&
               !llvm::isa<llvm::IntrinsicInst>(call)) {
      // A math function's further result.
      for (llvm::Value* argument : call->args())
        if (argument->getType()->isPointerTy())
          add({call, argument, size_of(call->getArgOperand(0)), true});
    }
  }

  void add(located_access access) {
    llvm::SmallVector<const llvm::Value*> origins;
    llvm::getUnderlyingObjects(access.address, origins, nullptr, /*MaxLookup=*/0);
    llvm::erase_if(origins, [&](const llvm::Value* origin) {
      return !roots_.contains(origin) &&
             llvm::isa<llvm::AllocaInst, llvm::Argument, llvm::Constant>(origin);
    });
    for (const llvm::Value* origin : origins) {
      const auto* const load = llvm::dyn_cast<llvm::LoadInst>(origin);
      const auto* const call = llvm::dyn_cast<llvm::CallInst>(origin);
      const bool is_capture =
          load != nullptr && load->hasMetadata(llvm::LLVMContext::MD_invariant_load);
      access.may_be_in_tile |= roots_.contains(origin) || (tile_address_escapes_ && !is_capture);
      if (origins.size() == 1 && (is_capture || roots_.contains(origin)))
        access.origin = call != nullptr ? call->getCalledOperand() : origin;
    }
    if (!origins.empty())
      found.push_back(access);
  }

  value_set roots_;
  bool tile_address_escapes_;
};

} // namespace

std::vector<located_access> find_located_accesses(llvm::Function& body) {
  return located_access_finder(body).found;
}

bool have_different_origins(const located_access& first, const located_access& second) {
  if (first.origin == nullptr || second.origin == nullptr)
    return first.may_be_in_tile != second.may_be_in_tile &&
           (first.may_be_in_tile ? first : second).origin != nullptr;
  const auto* const capture = llvm::dyn_cast<llvm::LoadInst>(first.origin);
  const auto* const other = llvm::dyn_cast<llvm::LoadInst>(second.origin);
  if (capture == nullptr || other == nullptr)
    return first.origin != second.origin;
  return capture->getPointerOperand()
             ->getPointerOffsetFrom(other->getPointerOperand(), capture->getDataLayout())
             .value_or(0) != 0;
}

void split_block_copies(llvm::Function& body) {
  constexpr std::uint64_t most_bytes = 1024;
  const llvm::Instruction* last = nullptr;
  for (const located_access& access : find_located_accesses(body)) {
    auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(access.instruction);
    if (std::exchange(last, access.instruction) != access.instruction || copy == nullptr ||
        access.bytes > most_bytes)
      continue;
    llvm::IRBuilder<> builder(&body.getEntryBlock().front());
    llvm::AllocaInst* const local =
        builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), access.bytes));
    local->setAlignment(copy->getSourceAlign().valueOrOne());
    builder.SetInsertPoint(copy);
    builder.CreateMemCpy(local, local->getAlign(), copy->getRawSource(), local->getAlign(),
                         access.bytes, copy->isVolatile());
    copy->setSource(local);
  }
}

} // namespace hcamp::compiler::ordering

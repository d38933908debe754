#include "targets/checked/accesses.h"

#include "lowering/math_functions.h"
#include "targets/checked/origins.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

namespace hcamp::compiler::checker {
namespace {

/// Setting a bit-field reads its neighbours only to put them back.
bool only_keeps_other_bits(llvm::LoadInst& load) {
  using namespace llvm::PatternMatch;
  if (!load.hasOneUse() || !match(load.user_back(), m_And(m_Value(), m_ConstantInt())))
    return false;
  llvm::User* user = load.user_back();
  while (user->hasOneUse() && match(user->user_back(), m_Or(m_Value(), m_Value())))
    user = user->user_back();
  return user != load.user_back() && user->hasOneUse() &&
         llvm::getLoadStorePointerOperand(user->user_back()) == load.getPointerOperand();
}

/// An operation that a thread may try only if a plain look at the value shows a need.
bool is_conditional_update(const llvm::Instruction& instruction) {
  using operation = llvm::AtomicRMWInst;
  const auto* const update = llvm::dyn_cast<operation>(&instruction);
  return llvm::isa<llvm::AtomicCmpXchgInst>(instruction) ||
         (update != nullptr && !llvm::is_contained({operation::Add, operation::Sub, operation::Xor,
                                                    operation::FAdd, operation::FSub},
                                                   update->getOperation()));
}

/// Unoptimised code loads a view's pointer anew for each access.
std::pair<const llvm::Value*, std::uint64_t> root_identity(const memory_access& access) {
  const llvm::Value* root = roots_of(access.address).front();
  llvm::APInt offset(64, 0);
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(root))
    root = load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(),
                                                                        offset, true);
  return {root, offset.getZExtValue()};
}

/// The read that starts a compare-and-exchange loop counts as atomic: C++ AMP has no atomic load.
void excuse_first_looks(llvm::Function& body, std::vector<memory_access>& accesses) {
  std::map<std::pair<const llvm::Value*, std::uint64_t>, std::vector<llvm::Instruction*>> updates;
  for (const memory_access& update : accesses)
    if (is_conditional_update(*update.instruction))
      updates[root_identity(update)].push_back(update.instruction);
  if (updates.empty())
    return;
  const llvm::DominatorTree dominators(body);
  for (memory_access& look : accesses)
    if (look.kind == HCAMP_CHECK_READ &&
        llvm::any_of(updates[root_identity(look)], [&](const llvm::Instruction* update) {
          return dominators.dominates(look.instruction, update);
        }))
      look.kind = HCAMP_CHECK_ATOMIC_READ;
}

class access_finder {
public:
  explicit access_finder(llvm::Function& body) {
    for (llvm::Instruction& instruction : llvm::instructions(body))
      visit(instruction);
  }

  std::vector<memory_access> found;

private:
  void add(llvm::Instruction& instruction, llvm::Value* address, llvm::Type* type,
           hcamp_check_access_kind kind, std::uint32_t flags, llvm::Value* value = nullptr) {
    found.push_back({&instruction, address,
                     llvm::ConstantInt::get(llvm::Type::getInt64Ty(type->getContext()),
                                            instruction.getDataLayout().getTypeStoreSize(type)),
                     kind, flags, value});
  }

  void add_update(llvm::Instruction& update, llvm::AtomicOrdering order, bool uses_content) {
    add(update, update.getOperand(0), update.getOperand(1)->getType(), HCAMP_CHECK_ATOMIC_WRITE,
        (uses_content ? HCAMP_CHECK_USES_CONTENT : 0) |
            (update.use_empty() ? 0 : HCAMP_CHECK_ACQUIRES) |
            (llvm::isReleaseOrStronger(order) ? HCAMP_CHECK_RELEASES : 0));
  }

  void add_store(llvm::StoreInst& store) {
    llvm::Value* const value = store.getValueOperand();
    llvm::Type* const type = value->getType();
    const bool fits_word = (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
                           store.getDataLayout().getTypeSizeInBits(type) <= 64;
    if (store.isAtomic())
      add(store, store.getPointerOperand(), type, HCAMP_CHECK_ATOMIC_WRITE,
          llvm::isReleaseOrStronger(store.getOrdering()) ? HCAMP_CHECK_RELEASES : 0);
    else
      add(store, store.getPointerOperand(), type, HCAMP_CHECK_WRITE,
          fits_word ? HCAMP_CHECK_GIVES_BYTES : 0, fits_word ? value : nullptr);
  }

  /// As of `frexp` and `sincos`.
  void add_math_results(llvm::CallInst& call, llvm::StringRef name) {
    llvm::Type* const type = name == "frexp" || name == "remquo"
                                 ? llvm::Type::getInt32Ty(call.getContext())
                                 : call.getArgOperand(0)->getType();
    for (llvm::Value* argument : call.args())
      if (argument->getType()->isPointerTy())
        add(call, argument, type, HCAMP_CHECK_WRITE, 0);
  }

  void visit(llvm::Instruction& instruction) {
    if (auto* const load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      add(*load, load->getPointerOperand(), load->getType(),
          load->isAtomic() ? HCAMP_CHECK_ATOMIC_READ : HCAMP_CHECK_READ,
          (only_keeps_other_bits(*load) ? 0 : HCAMP_CHECK_USES_CONTENT) |
              (load->isAtomic() ? HCAMP_CHECK_ACQUIRES : 0));
    } else if (auto* const store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      add_store(*store);
    } else if (auto* const update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      add_update(*update, update->getOrdering(),
                 update->getOperation() != llvm::AtomicRMWInst::Xchg || !update->use_empty());
    } else if (auto* const exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
      add_update(*exchange, exchange->getSuccessOrdering(), true);
    } else if (auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
      found.push_back({copy, copy->getRawSource(), copy->getLength(), HCAMP_CHECK_READ,
                       HCAMP_CHECK_USES_CONTENT});
      found.push_back({copy, copy->getRawDest(), copy->getLength(), HCAMP_CHECK_WRITE,
                       HCAMP_CHECK_GIVES_SOURCE, copy->getRawSource()});
    } else if (auto* const fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction)) {
      found.push_back({fill, fill->getRawDest(), fill->getLength(), HCAMP_CHECK_WRITE,
                       HCAMP_CHECK_GIVES_FILL, fill->getValue()});
    } else if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      if (const auto function = find_math_function(*call->getCalledFunction()))
        add_math_results(*call, function->name);
    }
  }
};

} // namespace

std::vector<memory_access> find_accesses(llvm::Function& body) {
  std::vector<memory_access> accesses = access_finder(body).found;
  excuse_first_looks(body, accesses);
  return accesses;
}

} // namespace hcamp::compiler::checker

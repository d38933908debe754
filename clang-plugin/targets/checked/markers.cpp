#include "targets/checked/markers.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::checker {
namespace {

class marker_builder : public llvm::IRBuilder<> {
public:
  explicit marker_builder(llvm::Instruction* before) : IRBuilder(before) {}

  void add(llvm::Value* value) { values_.push_back(CreateSExtOrTrunc(value, getInt64Ty())); }

  void add_components(llvm::Value* components, unsigned rank) {
    for (unsigned dimension = 0; dimension < rank; ++dimension)
      add(CreateLoad(getInt32Ty(), CreateConstGEP1_32(getInt32Ty(), components, dimension)));
  }

  llvm::CallInst* finish(llvm::StringRef name, hcamp_check_kind kind,
                         llvm::Value* address = nullptr) {
    values_.insert(values_.begin(),
                   {address != nullptr ? address : llvm::ConstantPointerNull::get(getPtrTy()),
                    getInt32(kind)});
    llvm::Function& function = *GetInsertBlock()->getParent();
    // The inliner would move a call without a line to its caller's.
    if (!getCurrentDebugLocation() && function.getSubprogram() != nullptr)
      SetCurrentDebugLocation(llvm::DILocation::get(getContext(), 0, 0, function.getSubprogram()));
    llvm::CallInst* const call =
        CreateCall(function.getParent()->getOrInsertFunction(
                       name, llvm::FunctionType::get(getPtrTy(), {getPtrTy(), getInt32Ty()}, true)),
                   values_);
    call->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly());
    return call;
  }

private:
  llvm::SmallVector<llvm::Value*> values_;
};

/// Without template arguments, as in "hcamp::detail::projection::of".
std::string plain_name(const llvm::Function& function) {
  if (!function.getName().contains("5hcamp6detail"))
    return "";
  const std::string symbol = function.getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isFunction())
    return "";
  using text = std::unique_ptr<char, decltype(&std::free)>;
  const text scope(demangler.getFunctionDeclContextName(nullptr, nullptr), std::free);
  const text name(demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return (llvm::StringRef(scope.get()).split('<').first + "::" + name.get()).str();
}

/// Of a parameter that refers to components<N>.
unsigned rank_of(const llvm::Function& function, unsigned parameter) {
  return function.getParamDereferenceableBytes(parameter) / sizeof(std::int32_t);
}

void mark_library_function(llvm::Function& function) {
  const std::string name = plain_name(function);
  const auto extent_of_storage = [&](marker_builder& builder) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), function.getArg(0), sizeof(hcamp_view));
  };
  llvm::Instruction* const end = function.back().getTerminator();
  marker_builder builder(end);
  if (name == "hcamp::detail::element_at") {
    builder.add_components(function.getArg(1), rank_of(function, 1));
    builder.add_components(extent_of_storage(builder), rank_of(function, 1));
    end->setOperand(0, builder.finish(element_marker, HCAMP_CHECK_INDEX, end->getOperand(0)));
  } else if (name == "hcamp::detail::projection::of" && function.getReturnType()->isPointerTy()) {
    builder.add(function.getArg(1));
    builder.add_components(extent_of_storage(builder), 1);
    end->setOperand(0, builder.finish(element_marker, HCAMP_CHECK_INDEX, end->getOperand(0)));
  } else if (name == "hcamp::detail::check_projection") {
    builder.add(function.getArg(0));
    builder.add(function.getArg(1));
    builder.finish(condition_marker, HCAMP_CHECK_PROJECTION);
  } else if (name == "hcamp::detail::check_section") {
    for (const unsigned parameter : {0, 1, 2})
      builder.add_components(function.getArg(parameter), rank_of(function, 0));
    builder.finish(condition_marker, HCAMP_CHECK_SECTION);
  } else if (name == "hcamp::detail::texture_base::contains") {
    for (const unsigned parameter : {1, 0})
      builder.add_components(function.getArg(parameter), rank_of(function, 0));
    builder.finish(condition_marker, HCAMP_CHECK_TEXEL);
  }
}

/// `array[index]`, as Clang writes it.
llvm::GetElementPtrInst* as_subscript(llvm::Value* value) {
  auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(value);
  if (step == nullptr || step->getNumIndices() != 2 || !step->getSourceElementType()->isArrayTy())
    return nullptr;
  // A last member with 0 or 1 elements often stands for any number.
  const auto* const outer = llvm::dyn_cast<llvm::GEPOperator>(step->getPointerOperand());
  const bool is_member = outer != nullptr && outer->getSourceElementType()->isStructTy();
  return step->getSourceElementType()->getArrayNumElements() > (is_member ? 1 : 0) ? step : nullptr;
}

llvm::GetElementPtrInst* outer_subscript(llvm::GetElementPtrInst& inner) {
  llvm::GetElementPtrInst* const outer = as_subscript(inner.getPointerOperand());
  return outer != nullptr && outer->getResultElementType() == inner.getSourceElementType()
             ? outer
             : nullptr;
}

/// One marker serves all dimensions.
void mark_subscript(llvm::GetElementPtrInst& last) {
  if (llvm::any_of(last.users(), [&](llvm::User* user) {
        llvm::GetElementPtrInst* const inner = as_subscript(user);
        return inner != nullptr && outer_subscript(*inner) == &last;
      }))
    return;
  llvm::SmallVector<llvm::GetElementPtrInst*> steps;
  for (llvm::GetElementPtrInst* step = &last; step != nullptr; step = outer_subscript(*step))
    steps.insert(steps.begin(), step);
  if (llvm::all_of(steps, [](const llvm::GetElementPtrInst* step) {
        const auto* const index = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(2));
        return index != nullptr &&
               index->getZExtValue() < step->getSourceElementType()->getArrayNumElements();
      }))
    return;

  marker_builder builder(last.getNextNode());
  builder.SetCurrentDebugLocation(last.getDebugLoc());
  for (const llvm::GetElementPtrInst* step : steps)
    builder.add(step->getOperand(2));
  for (const llvm::GetElementPtrInst* step : steps)
    builder.add(builder.getInt64(step->getSourceElementType()->getArrayNumElements()));
  llvm::CallInst* const element = builder.finish(element_marker, HCAMP_CHECK_INDEX, &last);
  last.replaceUsesWithIf(element, [&](llvm::Use& use) { return use.getUser() != element; });
}

void mark_division(llvm::Instruction& division) {
  llvm::Value* const divisor = division.getOperand(1);
  const auto require_not = [&](hcamp_check_kind kind, const auto& condition) {
    marker_builder builder(&division);
    llvm::Value* holds = condition(builder);
    if (const auto* const known = llvm::dyn_cast<llvm::Constant>(holds);
        known != nullptr && known->isNullValue())
      return;
    if (holds->getType()->isVectorTy())
      holds = builder.CreateOrReduce(holds);
    builder.add(holds);
    builder.finish(condition_marker, kind);
  };
  require_not(HCAMP_CHECK_DIVISION_BY_ZERO,
              [&](marker_builder& builder) { return builder.CreateIsNull(divisor); });
  if (division.getOpcode() != llvm::Instruction::SDiv &&
      division.getOpcode() != llvm::Instruction::SRem)
    return;
  require_not(HCAMP_CHECK_DIVISION_OVERFLOW, [&](marker_builder& builder) {
    llvm::Type* const type = divisor->getType();
    llvm::Value* const negates =
        builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
    if (llvm::isa<llvm::Constant>(negates) && llvm::cast<llvm::Constant>(negates)->isNullValue())
      return negates;
    const auto lowest = llvm::APInt::getSignedMinValue(type->getScalarSizeInBits());
    return builder.CreateAnd(negates, builder.CreateICmpEQ(division.getOperand(0),
                                                           llvm::ConstantInt::get(type, lowest)));
  });
}

} // namespace

std::optional<marker> marker::of(llvm::Value* value, llvm::StringRef name) {
  auto* const call = llvm::dyn_cast<llvm::CallInst>(value);
  if (call == nullptr || call->getCalledOperand()->getName() != name)
    return std::nullopt;
  return marker{call};
}

hcamp_check_kind marker::kind() const {
  return static_cast<hcamp_check_kind>(
      llvm::cast<llvm::ConstantInt>(call->getArgOperand(1))->getZExtValue());
}

void add_markers(llvm::Module& module, const source_map& source) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration())
      continue;
    const bool is_users = source.is_users(function.getSubprogram());
    if (!is_users)
      mark_library_function(function);
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (instruction.isIntDivRem())
        mark_division(instruction);
      else if (auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
        step->setNoWrapFlags(llvm::GEPNoWrapFlags::none());
      else if (auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        call->removeRetAttr(llvm::Attribute::Dereferenceable);
      if (llvm::GetElementPtrInst* const subscript =
              is_users ? as_subscript(&instruction) : nullptr)
        mark_subscript(*subscript);
    }
  }
}

} // namespace hcamp::compiler::checker

#include "targets/checked/source_map.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace hcamp::compiler::checker {
namespace {

/// What an address or a value was reached through.
struct expression {
  std::string name;
  const llvm::DIType* type = nullptr; ///< Of what lies at the address, if that is known.
};

const llvm::DIType* unqualified(const llvm::DIType* type) {
  while (const auto* const derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    const unsigned tag = derived->getTag();
    if (tag == llvm::dwarf::DW_TAG_pointer_type || tag == llvm::dwarf::DW_TAG_reference_type ||
        tag == llvm::dwarf::DW_TAG_rvalue_reference_type)
      break;
    type = derived->getBaseType();
  }
  return type;
}

/// Indexing and following a pointer keep the name.
expression followed(expression outer) {
  const llvm::DIType* const type = unqualified(outer.type);
  const auto* const pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
  return {std::move(outer.name), pointer != nullptr ? pointer->getBaseType() : nullptr};
}

expression member_of(expression outer, std::uint64_t bit_offset) {
  const auto* record = llvm::dyn_cast_or_null<llvm::DICompositeType>(unqualified(outer.type));
  while (record != nullptr && record->getTag() == llvm::dwarf::DW_TAG_array_type)
    record = llvm::dyn_cast_or_null<llvm::DICompositeType>(unqualified(record->getBaseType()));
  if (record == nullptr)
    return {std::move(outer.name)};
  for (const llvm::DINode* element : record->getElements()) {
    const auto* const member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr || member->getTag() != llvm::dwarf::DW_TAG_member ||
        member->isStaticMember() || member->getOffsetInBits() != bit_offset)
      continue;
    const llvm::StringRef name = member->getName();
    if (!name.empty() && name != "__this")
      outer.name += (outer.name.empty() ? "" : ".") + name.str();
    return {std::move(outer.name), member->getBaseType()};
  }
  return {std::move(outer.name)};
}

/// For a member function, its object.
const llvm::Value* first_pointer_of(const llvm::CallInst& call) {
  for (const llvm::Use& argument : call.args())
    if (argument->getType()->isPointerTy() &&
        !call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::StructRet))
      return argument;
  return nullptr;
}

expression expression_of(const llvm::Value* value) {
  if (value == nullptr)
    return {};
  if (llvm::isa<llvm::AllocaInst, llvm::Argument>(value)) {
    for (const auto* record : llvm::findDVRDeclares(const_cast<llvm::Value*>(value))) {
      const llvm::DILocalVariable& variable = *record->getVariable();
      return {variable.isObjectPointer() ? "" : variable.getName().str(), variable.getType()};
    }
    // A temporary, such as a projection, goes by what it was made from.
    for (const llvm::User* user : value->users())
      if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(user);
          call != nullptr && call->hasStructRetAttr() && call->getArgOperand(0) == value &&
          first_pointer_of(*call) != value)
        return {expression_of(first_pointer_of(*call)).name};
    return {};
  }
  if (const auto* const global = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
    // The runtime names the host's variables. Clang names a constant "__const.function.name".
    const std::string name = llvm::demangle(global->getName());
    return {global->isDeclaration() || name.starts_with('.')
                ? ""
                : name.substr(name.find_last_of(".:") + 1)};
  }
  if (const auto* const load = llvm::dyn_cast<llvm::LoadInst>(value))
    return followed(expression_of(load->getPointerOperand()));
  if (const auto* const cast = llvm::dyn_cast<llvm::CastInst>(value))
    return {expression_of(cast->getOperand(0)).name};
  if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(value))
    return {expression_of(first_pointer_of(*call)).name};
  const auto* const step = llvm::dyn_cast<llvm::GEPOperator>(value);
  if (step == nullptr)
    return {};
  expression outer = expression_of(step->getPointerOperand());
  llvm::APInt offset(64, 0);
  const auto* const instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction != nullptr && step->getSourceElementType()->isStructTy() &&
      step->getNumIndices() == 2 &&
      step->accumulateConstantOffset(instruction->getDataLayout(), offset))
    return member_of(std::move(outer), offset.getZExtValue() * 8);
  return outer;
}

std::string function_text(const llvm::DISubprogram& function) {
  const llvm::StringRef name = function.getName();
  const auto* const owner = llvm::dyn_cast_or_null<llvm::DICompositeType>(function.getScope());
  const bool is_call_operator = name.starts_with("operator()");
  if (owner != nullptr && !owner->getName().empty())
    return (owner->getName() + "::" + name + (is_call_operator ? "" : "()")).str();
  return is_call_operator ? "a lambda" : name.str() + "()";
}

} // namespace

source_map::source_map(const llvm::Module& module) : users_(module) {
  for (const llvm::Function& function : module)
    if (is_users(function.getSubprogram()))
      for (const llvm::Instruction& instruction : llvm::instructions(function))
        note_names(instruction);
}

source_map::key source_map::key_of(const llvm::DILocation& place, role use) {
  return {place.getFilename(), place.getLine(), place.getColumn(), use};
}

void source_map::note_names(const llvm::Instruction& instruction) {
  const auto note = [&](role use, const llvm::Value* value) {
    if (!instruction.getDebugLoc() || value == nullptr)
      return;
    const std::string name = expression_of(value).name;
    if (name.empty())
      return;
    // All of a macro's expansion has one column.
    const auto [known, is_new] = names_.emplace(key_of(*instruction.getDebugLoc(), use), name);
    if (!is_new && known->second != name)
      known->second.clear();
  };
  if (const llvm::Value* const address = llvm::getLoadStorePointerOperand(&instruction)) {
    if (!llvm::isa<llvm::AllocaInst>(address))
      note(llvm::isa<llvm::LoadInst>(instruction) ? role::read : role::written, address);
  } else if (const auto* const step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    if (step->getSourceElementType()->isArrayTy())
      note(role::indexed, step);
  } else if (instruction.isIntDivRem()) {
    note(role::divisor, instruction.getOperand(1));
  } else if (const auto* const block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    note(role::written, block->getRawDest());
    if (const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
      note(role::read, copy->getRawSource());
  } else if (const auto* const call = llvm::dyn_cast<llvm::CallInst>(&instruction);
             call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call)) {
    const llvm::Function& callee = *call->getCalledFunction();
    if (is_users(callee.getSubprogram()))
      return;
    // The constructor of an index shares its column with the operator that takes it.
    if (call->getType()->isVoidTy() && !call->hasStructRetAttr() &&
        llvm::isa_and_nonnull<llvm::AllocaInst>(first_pointer_of(*call)))
      return;
    note(role::indexed, first_pointer_of(*call));
  }
}

std::string source_map::line_of(const llvm::DILocation* place) const {
  if (place == nullptr)
    return "(no line)";
  // Clang moves the start of an absolute path to the directory.
  const bool is_as_given =
      place->getDirectory() == place->getScope()->getSubprogram()->getUnit()->getDirectory();
  return (is_as_given ? place->getFilename().str() : whole_path(*place->getScope())) + ":" +
         std::to_string(place->getLine());
}

std::string source_map::calls_to(const llvm::DILocation* place) const {
  std::string lines;
  for (place = users_place(place); place != nullptr;) {
    const llvm::DILocation* caller = users_place(place->getInlinedAt());
    if (caller != nullptr && !is_users(caller->getScope()))
      caller = nullptr;
    const std::string function = function_text(*place->getScope()->getSubprogram());
    lines += (lines.empty() ? "at " : "called from ") + line_of(place) + " in " +
             (caller == nullptr ? "the kernel" : function) + "\n";
    place = caller;
  }
  return lines;
}

std::string source_map::name_at(const llvm::DILocation* place, role use) const {
  const llvm::DILocation* const users = users_place(place);
  const auto found = users != nullptr ? names_.find(key_of(*users, use)) : names_.end();
  return found != names_.end() ? found->second : "";
}

} // namespace hcamp::compiler::checker

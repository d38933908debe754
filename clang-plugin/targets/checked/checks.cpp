#include "targets/checked/checks.h"

#include "ir/primitives.h"
#include "lowering/tile_memory.h"
#include "targets/checked/accesses.h"
#include "targets/checked/check_builder.h"
#include "targets/checked/origins.h"
#include "targets/checked/shortcuts.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

namespace hcamp::compiler::checker {
namespace {

/// Whether any index lies outside its extent or, for a section, any part of it.
llvm::Value* is_outside(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> values,
                        unsigned rank) {
  llvm::Value* result = builder.getFalse();
  for (unsigned dimension = 0; dimension < rank; ++dimension) {
    llvm::Value* const index = values[dimension];
    llvm::Value* const length = values[rank + dimension];
    llvm::Value* is_wrong = nullptr;
    if (values.size() == 2 * rank) {
      is_wrong = builder.CreateICmpUGE(index, length);
    } else {
      llvm::Value* const whole = values[2 * rank + dimension];
      llvm::Value* const starts_outside = builder.CreateICmpUGT(index, whole);
      is_wrong = builder.CreateOr(starts_outside,
                                  builder.CreateICmpUGT(length, builder.CreateSub(whole, index)));
    }
    result = builder.CreateOr(is_wrong, result);
  }
  return result;
}

/// The texture's `store` and `load` share the function that holds the marker.
bool is_in_texture_store(const llvm::DILocation* place) {
  const llvm::DILocation* const caller = place != nullptr ? place->getInlinedAt() : nullptr;
  return caller != nullptr && caller->getScope()->getSubprogram()->getName() == "store";
}

/// If so, the check of its index keeps the access within the variable.
bool is_element_of_variable(const memory_access& access, const llvm::DataLayout& layout) {
  const std::optional<marker> element = marker::of(access.address, element_marker);
  const auto* step = element ? llvm::dyn_cast<llvm::GEPOperator>(element->address()) : nullptr;
  const auto* const bytes = llvm::dyn_cast<llvm::ConstantInt>(access.bytes);
  if (step == nullptr || bytes == nullptr ||
      bytes->getZExtValue() > layout.getTypeAllocSize(step->getResultElementType()))
    return false;
  for (std::size_t rank = element->values().size() / 2;
       step != nullptr && step->getNumIndices() == 2;
       step = llvm::dyn_cast<llvm::GEPOperator>(step->getPointerOperand()))
    if (--rank == 0)
      return variable_bytes(*step->getPointerOperand(), layout) >=
             layout.getTypeAllocSize(step->getSourceElementType());
  return false;
}

class instrumenter {
public:
  instrumenter(kernel_module& kernel, const source_map& source, code_description& description)
      : body_(*kernel.body), layout_(body_.getDataLayout()), source_(source),
        description_(description), origins_(layout_),
        tile_variables_(tile_variables(*kernel.module)) {}

  void run() {
    llvm::Module& module = *body_.getParent();
    const std::vector<memory_access> accesses = find_accesses(body_);
    // The choices are found before any block is split.
    std::vector<std::function<void()>> steps;
    for (const memory_access& access : accesses)
      plan_choice(access, steps);
    for (const auto& step : steps)
      step();
    for (const memory_access& access : accesses)
      check_access(access);
    for (llvm::CallInst* call : primitive::calls_of(module, condition_marker)) {
      check_condition({call});
      call->eraseFromParent();
    }
    for (llvm::CallInst* call : primitive::calls_of(module, element_marker))
      primitive::replace(*call, marker{call}.address());
    for (llvm::Instruction& instruction : llvm::instructions(body_))
      if (llvm::isa<llvm::FenceInst>(instruction)) {
        check_builder builder = at(instruction, instruction.getDebugLoc());
        builder.CreateCall(module.getOrInsertFunction("hcamp_check_fence", builder.getVoidTy(),
                                                      builder.getPtrTy()),
                           builder.thread());
      }
  }

private:
  check_builder at(llvm::Instruction& before, const llvm::DILocation* place) {
    return {before, place, source_, description_};
  }

  void check_marker(check_builder& builder, const marker& found, hcamp_check_access_kind access,
                    llvm::Value* base) {
    const llvm::SmallVector<llvm::Value*> values = found.values();
    const unsigned rank = values.size() / (found.kind() == HCAMP_CHECK_SECTION ? 3 : 2);
    builder.report_if(is_outside(builder, values, rank),
                      {.kind = found.kind(),
                       .access = access,
                       .rank = rank,
                       .name = source_.name_at(found.call->getDebugLoc(), role::indexed)},
                      base, values);
  }

  void check_condition(const marker& condition) {
    const llvm::DILocation* const place = condition.call->getDebugLoc();
    check_builder builder = at(*condition.call, place);
    if (condition.kind() < HCAMP_CHECK_DIVISION_BY_ZERO)
      return check_marker(builder, condition,
                          is_in_texture_store(place) ? HCAMP_CHECK_WRITE : HCAMP_CHECK_READ,
                          condition.address());
    builder.report_if(builder.CreateIsNotNull(condition.values().front()),
                      {.kind = condition.kind(), .name = source_.name_at(place, role::divisor)},
                      condition.address(), {});
  }

  /// Each side of `flag ? a[i] : b[i]` is checked on its way to the access.
  void plan_choice(const memory_access& access, std::vector<std::function<void()>>& steps) {
    const std::function<void(llvm::PHINode*, const llvm::BasicBlock*)> plan =
        [&](llvm::PHINode* choice, const llvm::BasicBlock* user) {
          if (choice == nullptr || choice->getParent() != user || !choices_.insert(choice).second)
            return;
          for (const auto& [value, block] :
               llvm::zip(choice->incoming_values(), choice->blocks())) {
            if (block->getSingleSuccessor() == nullptr)
              continue;
            const element_path path(value);
            for (const marker& element : path.elements)
              steps.emplace_back([this, element, end = block->getTerminator(), kind = access.kind] {
                check_builder builder = at(*end, element.call->getDebugLoc());
                check_marker(builder, element, kind, origins_.origin_of(element.call).base);
              });
            plan(path.choice, block);
          }
        };
    plan(element_path(access.address).choice, access.instruction->getParent());
  }

  std::string name_of(const memory_access& access, const element_path& path) const {
    const llvm::DILocation* const place = access.instruction->getDebugLoc();
    if (!path.elements.empty())
      return source_.name_at(path.elements.back().call->getDebugLoc(), role::indexed);
    if (place == nullptr || !source_.is_users(place->getScope()))
      return access.instruction->isAtomic() ? source_.name_at(place, role::indexed) : "";
    return source_.name_at(place,
                           access.instruction->mayWriteToMemory() && access.kind != HCAMP_CHECK_READ
                               ? role::written
                               : role::read);
  }

  bool is_shared(llvm::Value* root) const {
    return llvm::is_contained(tile_variables_, root) ||
           !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::Argument>(root);
  }

  bool is_captured_pointer(const llvm::Value& root) const {
    const auto* const load = llvm::dyn_cast<llvm::LoadInst>(&root);
    llvm::APInt offset(64, 0);
    return load != nullptr && load->getPointerOperand()->stripAndAccumulateConstantOffsets(
                                  layout_, offset, true) == body_.getArg(0);
  }

  static bool is_exact(const llvm::Value* root) {
    const auto* const load = llvm::dyn_cast<llvm::LoadInst>(root);
    return load != nullptr ? load->hasMetadata(llvm::LLVMContext::MD_invariant_load)
                           : !llvm::isa<llvm::IntToPtrInst, llvm::ExtractValueInst>(root);
  }

  /// Empty for a temporary, and for the library's own locals.
  static std::string declared_name(llvm::Value* root) {
    const auto declares = llvm::findDVRDeclares(root);
    return declares.empty() ? "" : declares.front()->getVariable()->getName().str();
  }

  void check_offset(check_builder& builder, const memory_access& access,
                    const origin_builder::origin& origin, std::string name) {
    llvm::APInt constant(64, 0);
    llvm::Value* const offset =
        access.address->stripAndAccumulateConstantOffsets(layout_, constant, true) == origin.base
            ? builder.getInt(constant)
            : builder.CreateSub(builder.as_word(access.address), builder.as_word(origin.base));
    llvm::Value* const bytes = builder.as_word(access.bytes);
    llvm::Value* const starts_outside = builder.CreateICmpUGT(offset, origin.bytes);
    llvm::Value* is_wrong = builder.CreateOr(
        starts_outside, builder.CreateICmpUGT(bytes, builder.CreateSub(origin.bytes, offset)));
    if (!llvm::isa<llvm::Constant>(origin.bytes))
      is_wrong = builder.CreateAnd(is_wrong, builder.CreateIsNotNull(origin.bytes));
    if (const std::string variable = declared_name(origin.base);
        llvm::isa<llvm::AllocaInst>(origin.base) && !variable.empty())
      name = variable;
    builder.report_if(
        is_wrong,
        {.kind = HCAMP_CHECK_OFFSET, .access = access.kind, .rank = 1, .name = std::move(name)},
        origin.base, {offset, bytes, origin.bytes});
  }

  void check_access(const memory_access& access) {
    const auto roots = roots_of(access.address);
    const element_path path(access.address);
    const origin_builder::origin origin = origins_.origin_of(access.address);
    const llvm::DILocation* const place = access.instruction->getDebugLoc();
    const std::string name = name_of(access, path);
    for (const marker& element : llvm::reverse(path.elements)) {
      check_builder builder = at(*access.instruction, element.call->getDebugLoc());
      check_marker(builder, element, access.kind, origin.base);
    }

    check_builder builder = at(*access.instruction, place);
    const bool is_any_shared = llvm::any_of(roots, [&](auto* root) { return is_shared(root); });
    const bool is_librarys_local = roots.size() == 1 && llvm::isa<llvm::AllocaInst>(roots[0]) &&
                                   declared_name(roots[0]).empty();
    const auto is_variable = [&](auto* root) { return variable_bytes(*root, layout_) != 0; };
    if (!is_librarys_local && llvm::any_of(roots, is_variable) &&
        !is_element_of_variable(access, layout_))
      check_offset(builder, access, origin, name);
    if (!is_any_shared)
      return;

    const bool is_in_tile = llvm::all_of(roots, is_tile_memory);
    const std::uint32_t shortcut = is_in_tile ? 0 : shortcut_flags(access);
    const std::uint32_t flags =
        access.flags | shortcut | (llvm::all_of(roots, is_exact) ? HCAMP_CHECK_EXACT_BASE : 0);
    llvm::ConstantInt* const number = builder.add_site(
        {.kind = HCAMP_CHECK_MEMORY, .access = access.kind, .flags = flags, .name = name});
    llvm::Value* const base = builder.as_word(origin.base);
    if (is_in_tile)
      add_tile_shortcut(builder, access,
                        llvm::all_of(roots, is_variable) ? nullptr : builder.tile_memory());
    else if (shortcut != 0)
      add_global_shortcut(builder, access, shortcut, number->getZExtValue(),
                          is_captured_pointer(*origin.base) ? nullptr : base);
    builder.obey(builder.call_runtime(
        "hcamp_check_access",
        {builder.thread(), number, base, builder.as_word(access.address),
         builder.as_word(access.bytes),
         access.value != nullptr ? builder.as_word(access.value) : builder.getInt64(0)}));
  }

  llvm::Function& body_;
  const llvm::DataLayout& layout_;
  const source_map& source_;
  code_description& description_;
  origin_builder origins_;
  llvm::SmallVector<llvm::GlobalVariable*> tile_variables_;
  llvm::SmallPtrSet<llvm::PHINode*, 4> choices_;
};

} // namespace

void add_checks(kernel_module& kernel, const source_map& source, code_description& description) {
  llvm::removeUnreachableBlocks(*kernel.body);
  instrumenter(kernel, source, description).run();
}

} // namespace hcamp::compiler::checker

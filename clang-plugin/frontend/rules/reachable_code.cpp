#include "frontend/rules/reachable_code.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/source_paths.h"
#include "frontend/linkage/offered_functions.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/messages/mistakes.h"
#include "instrumentation/sanitizers.h"
#include "ir/kernel.h"
#include "ir/primitives.h"
#include "link/function_pointers.h"
#include "link/portable_code.h"
#include "lowering/math_functions.h"
#include "lowering/openmp.h"
#include "lowering/thread_stops.h"
#include "lowering/tile_memory.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace hcamp::compiler {
namespace {

/// Clang leads all of a function's computed jumps to one block, which has no line.
bool is_computed_goto(const llvm::Instruction& instruction) {
  const auto* const jump = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  return jump != nullptr && llvm::isa<llvm::IndirectBrInst>(jump->getSuccessor(0)->getTerminator());
}

bool may_read_arguments(const llvm::Function& variadic) {
  return variadic.isDeclaration() ||
         llvm::any_of(llvm::instructions(variadic), llvm::IsaPred<llvm::VAStartInst>);
}

constexpr const char* only_on_host = ", which runs only on the host";

class code_walker {
public:
  code_walker(clang::CodeGenerator& generator, clang::ASTContext& context, const options& settings)
      : generator_(generator), sources_(context.getSourceManager()),
        language_(context.getLangOpts()), diagnostics_(context.getDiagnostics()),
        settings_(settings) {}

  void check_kernel(const launch_site& site) {
    site_ = &site;
    visited_.clear();
    tile_bytes_ = 0;
    tile_variables_.clear();
    visit(*generator_.GetModule()->getFunction(generator_.GetMangledName(&site.entry())));
    if (tile_bytes_ > HCAMP_MAX_TILE_BYTES)
      report_error(
          diagnostics_, site.location(),
          "kernel has %0 bytes of tile_static variables, but the limit is %1; make %2 smaller")
          << tile_bytes_ << int{HCAMP_MAX_TILE_BYTES} << llvm::join(tile_variables_, " or ");
    settle_variables();
  }

  /// A fault counts only if the link finds a kernel that reaches the function.
  void check_offer(llvm::Function& function) {
    site_ = nullptr;
    visited_.clear();
    refusal_.clear();
    visit(function);
    if (refusal_.empty())
      return settle_variables();
    function.addFnAttr(linking::attribute::refusal, refusal_);
    new_variables_.clear();
  }

  linking::variable_uses variables;

private:
  void settle_variables() {
    for (const llvm::GlobalVariable* global : std::exchange(new_variables_, {}))
      variables[generator_.GetModule()->getNamedGlobal(global->getName())] = variable_of(*global);
  }

  const clang::VarDecl* variable_of(const llvm::GlobalVariable& global) const {
    return llvm::dyn_cast_or_null<clang::VarDecl>(declaration_of(global));
  }

  /// An OpenMP region counts as the function around it, whose name its own starts with.
  const clang::NamedDecl* declaration_of(const llvm::GlobalValue& global) const {
    return llvm::dyn_cast_or_null<clang::NamedDecl>(
        generator_.GetDeclForMangledName(global.getName().split(openmp_region_suffix).first));
  }

  std::string name_of(const llvm::GlobalValue& global) const {
    const clang::NamedDecl* const declaration = declaration_of(global);
    if (declaration == nullptr)
      return "'" + llvm::demangle(global.getName()) + "'";
    const auto* const method = llvm::dyn_cast<clang::CXXMethodDecl>(declaration);
    if (method != nullptr && method->getParent()->isLambda())
      return "a lambda";
    return "'" + declaration->getQualifiedNameAsString() + "'";
  }

  /// Line tables follow `#line`, so lines are counted from the function's own.
  clang::SourceLocation place_of(const llvm::Instruction& instruction) const {
    const auto* const function =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration_of(*instruction.getFunction()));
    if (function == nullptr)
      return {};
    const clang::SourceLocation start = sources_.getExpansionLoc(
        function->hasBody() ? function->getBody()->getBeginLoc() : function->getLocation());
    const llvm::DebugLoc& line = instruction.getDebugLoc();
    if (!line || line.getLine() == 0 || start.isInvalid())
      return start;
    const unsigned shift =
        sources_.getSpellingLineNumber(start) - sources_.getPresumedLineNumber(start);
    return sources_.translateLineCol(sources_.getFileID(start), line.getLine() + shift,
                                     std::max(1U, line.getCol()));
  }

  /// Of the last such local variable that is declared up to the instruction's line.
  std::string name_of_local(const llvm::Instruction& instruction,
                            llvm::function_ref<bool(const clang::VarDecl&)> is_meant) const {
    const auto* function =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(declaration_of(*instruction.getFunction()));
    std::string name;
    if (function == nullptr || !function->hasBody(function))
      return "one";
    for (const clang::Decl* local : function->decls())
      if (const auto* const variable = llvm::dyn_cast<clang::VarDecl>(local);
          variable != nullptr && is_meant(*variable) &&
          (name.empty() ||
           !sources_.isBeforeInTranslationUnit(place_of(instruction), variable->getLocation())))
        name = quoted_name(*variable);
    return name.empty() ? "one" : name;
  }

  bool is_library(const clang::Decl* declaration) const {
    return declaration == nullptr || declaration->getLocation().isInvalid() ||
           sources_.isInSystemHeader(declaration->getLocation());
  }

  bool is_users(const llvm::Instruction& instruction) const {
    const clang::SourceLocation place = place_of(instruction);
    return place.isValid() && !sources_.isInSystemHeader(place) &&
           !declaration_of(*instruction.getFunction())->isImplicit();
  }

  /// `offence` completes "kernel code ...". The path's last instruction commits it.
  void refuse(const std::string& offence, const clang::NamedDecl* subject = nullptr,
              llvm::StringRef remedy = "") {
    std::size_t depth = path_.size() - 1;
    while (depth > 0 && !is_users(*path_[depth]))
      --depth;
    const bool is_indirect = depth + 1 < path_.size();
    const std::string detour =
        is_indirect ? "calls " + name_of(*path_[depth + 1]->getFunction()) + ", which " : "";
    if (site_ == nullptr) {
      const clang::PresumedLoc line = sources_.getPresumedLoc(place_of(*path_[depth]));
      if (refusal_.empty())
        refusal_ =
            llvm::formatv("the code at {0}:{1} {2}{3}", short_path(line.getFilename(), language_),
                          line.getLine(), detour, offence);
      return;
    }
    // What a constructor cannot do, its destructor cannot undo: that is the same fault.
    if (is_indirect && !refused_lines_.empty() &&
        llvm::isa_and_nonnull<clang::CXXDestructorDecl>(
            declaration_of(*path_[depth + 1]->getFunction())))
      return;
    const clang::SourceLocation place = depth > 0 ? place_of(*path_[depth]) : site_->location();
    if (!refused_lines_.emplace(sources_.getFileID(place), sources_.getExpansionLineNumber(place))
             .second)
      return;
    report_error(diagnostics_, place, "kernel code %0%1") << detour << offence;
    if (subject != nullptr && !is_indirect && !is_library(subject))
      report_note(diagnostics_, subject->getLocation(), "%0") << remedy;
    else if (const auto* const call = llvm::dyn_cast<llvm::CallBase>(path_[depth]);
             call != nullptr && llvm::StringRef(offence).ends_with(only_on_host))
      if (const clang::NamedDecl* const callee = declaration_of(*call->getCalledFunction());
          callee != nullptr && is_library(callee))
        report_note(diagnostics_, place, "%0")
            << remedy_for_library_call(callee->getNameAsString(), settings_.is_amp);
    for (; depth > 1; --depth)
      if (!is_openmp_region(*path_[depth]->getFunction()))
        report_note(diagnostics_, place_of(*path_[depth - 1]), "%0 is called here")
            << name_of(*path_[depth]->getFunction());
    if (depth > 0)
      report_note(diagnostics_, site_->location(), "in the kernel defined here");
  }

  void visit(const llvm::Function& function) {
    if (!visited_.insert(&function).second)
      return;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      path_.push_back(&instruction);
      check(instruction);
      path_.pop_back();
    }
  }

  void check(const llvm::Instruction& instruction) {
    if (serves_sanitizer(instruction))
      return;
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (const llvm::AllocaInst* const variable = annotated_tile_variable(instruction)) {
      tile_bytes_ += variable->getAllocationSize(variable->getDataLayout())->getFixedValue();
      tile_variables_.push_back(name_of_local(instruction, [](const clang::VarDecl& local) {
        return has_annotation(local, annotation::tile_static);
      }));
      return require_tile("declares the tile_static variable " + tile_variables_.back());
    }
    if (call != nullptr && call->isInlineAsm())
      return refuse("contains inline assembly; write it in C++");
    if (is_computed_goto(instruction))
      return refuse("has a computed 'goto'; use a 'switch'");
    if (const llvm::Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
        callee != nullptr && !openmp_offence(*callee).empty())
      return refuse(openmp_offence(*callee).str());
    if (call != nullptr && call->getCalledFunction() == nullptr)
      return refuse("makes a virtual call or calls through a pointer; use a template, a lambda or "
                    "a 'switch'");
    if (instruction.getType()->isX86_FP80Ty() || instruction.getType()->isFP128Ty())
      return refuse("computes with 'long double'; use 'double'");
    if (const auto* const local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        local != nullptr && !local->isStaticAlloca())
      return refuse("has a local array whose size is not a constant; give " +
                    name_of_local(instruction,
                                  [](const clang::VarDecl& array) {
                                    return array.getType()->isVariableArrayType();
                                  }) +
                    " a constant size");
    for (const llvm::Value* operand : call != nullptr ? call->args() : instruction.operands())
      check_constant(*operand);
    if (call != nullptr)
      check_callee(*call->getCalledFunction());
  }

  void require_tile(const std::string& action) {
    if (site_ != nullptr && site_->tile()[0] == 0)
      refuse(action + ", but the launch is not tiled; launch it over a tiled_extent");
  }

  void check_constant(const llvm::Value& value, bool is_in_initialiser = false) {
    if (const auto* const function = llvm::dyn_cast<llvm::Function>(&value))
      return refuse("takes the address of " + name_of(*function));
    // A jump to the label is the better place for the message.
    if (const auto* const label = llvm::dyn_cast<llvm::BlockAddress>(&value)) {
      if (llvm::none_of(llvm::instructions(*label->getFunction()), is_computed_goto))
        refuse("takes the address of a label");
      return;
    }
    const auto* const constant = llvm::dyn_cast<llvm::Constant>(&value);
    const auto* const variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
    if (variable != nullptr && variable->getName().starts_with("_ZTV"))
      return refuse("uses a class with virtual functions");
    // The guard of a static local comes first, and stands for the variable.
    if (variable != nullptr && variable->getName().starts_with("_ZGV")) {
      const llvm::GlobalValue* const guarded =
          variable->getParent()->getNamedValue("_Z" + variable->getName().drop_front(4).str());
      visited_.insert(guarded);
      return refuse("has a static variable that is initialised at run time; give " +
                    (guarded != nullptr ? name_of(*guarded) : "it") + " a constant initialiser");
    }
    if (variable != nullptr && visited_.contains(variable))
      return;
    if (variable != nullptr && (!variable->isConstant() || !variable->hasInitializer()))
      return check_host_variable(*variable, is_in_initialiser);
    if (constant != nullptr && (variable == nullptr || visited_.insert(constant).second))
      for (const llvm::Value* operand : constant->operands())
        check_constant(*operand, is_in_initialiser || variable != nullptr);
  }

  void check_host_variable(const llvm::GlobalVariable& global, bool is_in_initialiser) {
    const clang::VarDecl* const declaration = variable_of(global);
    if (declaration != nullptr && is_stateless(*declaration)) {
      llvm::GlobalVariable& own = *generator_.GetModule()->getNamedGlobal(global.getName());
      own.setInitializer(llvm::Constant::getNullValue(own.getValueType()));
      own.setConstant(true);
      return;
    }
    const std::string use = "uses " + name_of(global) + ", ";
    if (settings_.is_amp || declaration == nullptr)
      return refuse(use + "a variable that lives on the host", declaration,
                    "make it a compile-time constant, or capture a local copy or an array_view");
    const llvm::StringRef obstacle =
        is_in_initialiser ? "through a constant that holds its address; name the variable itself"
                          : linking::obstacle_to_sharing(*declaration);
    if (!obstacle.empty())
      return refuse(use + obstacle.str(), declaration, "it is declared here");
    new_variables_.push_back(&global);
  }

  void check_callee(const llvm::Function& callee) {
    const llvm::StringRef symbol = callee.getName();
    if (stops_thread(callee) && (!settings_.is_amp || !is_users(*path_.back())))
      return;
    // std::visit calls a variadic function that ignores its further arguments.
    if (symbol.starts_with("llvm.x86.") || (callee.isVarArg() && may_read_arguments(callee)))
      return refuse("calls " + name_of(callee) + only_on_host);
    if (symbol == primitive::dynamic_tile_memory)
      return require_tile("uses dynamic group memory");
    if (callee.isIntrinsic() || symbol.starts_with(primitive::prefix) ||
        (callee.isDeclaration() && find_math_function(callee)))
      return;
    if (symbol.starts_with("__cxa_") && (symbol.contains("exception") || symbol.contains("throw")))
      return refuse("throws an exception; report the failure through an array_view");
    if (symbol == "__assert_fail")
      return refuse("uses 'assert', which runs only on the host; use direct3d_errorf instead");

    const clang::NamedDecl* const declaration = declaration_of(callee);
    if (declaration != nullptr && !is_callable(*declaration, callee))
      return;
    if (callee.isDeclaration())
      return check_undefined(callee, declaration);
    if (llvm::any_of(path_, [&](const auto* step) { return step->getFunction() == &callee; }))
      return refuse("calls " + name_of(callee) + " recursively; use a loop and a local array");
    visit(callee);
  }

  void check_undefined(const llvm::Function& callee, const clang::NamedDecl* declaration) {
    if (declaration != nullptr && linking::may_be_offered_elsewhere(*declaration))
      return generator_.GetModule()
          ->getFunction(callee.getName())
          ->addFnAttr(linking::attribute::wanted);
    refuse("calls " + name_of(callee) +
               (is_library(declaration) ? only_on_host : ", which is not defined in this file"),
           declaration,
           declaration != nullptr && is_marked_amp(*declaration)
               ? "define it in this file or in a header that this file includes"
               : "define it in this file, or mark it [[hc]] here and where it is defined");
  }

  bool is_callable(const clang::NamedDecl& declaration, const llvm::Function& callee) {
    const bool is_kernel = site_ != nullptr && path_.size() == 1;
    if (is_kernel &&
        (is_marked_cpu_only(declaration) || (settings_.is_amp && !is_marked_amp(declaration)))) {
      report_error(diagnostics_, declaration.getLocation(),
                   "a kernel must be marked %select{[[hc]] or not at all|restrict(amp)}0")
          << settings_.is_amp;
      return false;
    }
    const clang::NamedDecl* const caller = declaration_of(*path_.back()->getFunction());
    const bool needs_mark = settings_.is_amp && caller != nullptr &&
                            (is_marked_amp(*caller) || is_users(*path_.back())) &&
                            !declaration.isImplicit() && !is_amp_function(declaration);
    if (!needs_mark && !is_marked_cpu_only(declaration))
      return true;
    refuse("calls " + name_of(callee) + only_on_host, &declaration,
           settings_.is_amp ? "mark it restrict(amp), or restrict(cpu, amp) for both sides"
                            : "mark it [[hc]] too, or give it an [[hc]] overload");
    return false;
  }

  clang::CodeGenerator& generator_;
  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  clang::DiagnosticsEngine& diagnostics_;
  const options& settings_;
  const launch_site* site_ = nullptr; ///< Null in an offered function.
  std::string refusal_;
  std::vector<const llvm::GlobalVariable*> new_variables_;
  std::vector<const llvm::Instruction*> path_; ///< From the entry's call of the kernel inwards.
  llvm::DenseSet<const llvm::Constant*> visited_;
  std::uint64_t tile_bytes_ = 0;
  std::vector<std::string> tile_variables_;
  std::set<std::pair<clang::FileID, unsigned>> refused_lines_;
};

} // namespace

linking::variable_uses check_reachable_code(llvm::ArrayRef<launch_site> kernels,
                                            llvm::ArrayRef<llvm::Function*> offers,
                                            clang::CodeGenerator& generator,
                                            clang::ASTContext& context, const options& settings) {
  stop_in_place_of_throws(*generator.GetModule(), [&](const llvm::Function& function) {
    const clang::Decl* const declaration = generator.GetDeclForMangledName(function.getName());
    return declaration != nullptr && is_library(*declaration);
  });
  if (!settings.is_amp)
    lower_function_pointers(*generator.GetModule());
  code_walker walker(generator, context, settings);
  for (const launch_site& site : kernels)
    walker.check_kernel(site);
  for (llvm::Function* function : offers)
    walker.check_offer(*function);
  return std::move(walker.variables);
}

} // namespace hcamp::compiler

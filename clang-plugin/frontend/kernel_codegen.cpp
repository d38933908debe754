#include "frontend/kernel_codegen.h"

#include "frontend/ast/declarations.h"
#include "frontend/instrumentation.h"
#include "lowering/openmp.h"
#include "lowering/plain_operations.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hcamp::compiler {
namespace {

/// Definitions that the code generator may emit if something refers to them.
struct definitions {
  std::vector<clang::FunctionDecl*> amp_functions;
  std::vector<clang::FunctionDecl*> other_functions;
  std::vector<clang::VarDecl*> constants;

  void collect(clang::Decl& declaration) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls())
        collect(*inner);
    } else if (declaration.isTemplated()) {
      return;
    } else if (auto* const record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration)) {
      for (clang::Decl* member : record->decls())
        if (llvm::isa<clang::VarDecl, clang::CXXRecordDecl>(member))
          collect(*member);
    } else if (auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && !function->isConsteval())
        (is_marked_amp(*function) ? amp_functions : other_functions).push_back(function);
    } else if (auto* const variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
      if (variable->getType().isConstant(variable->getASTContext()) && variable->isReferenced() &&
          variable->isThisDeclarationADefinition() && variable->hasConstantInitialization())
        constants.push_back(variable);
    }
  }
};

clang::GlobalDecl as_global(const clang::FunctionDecl* function) {
  if (const auto* const constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(function))
    return {constructor, clang::Ctor_Complete};
  if (const auto* const destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(function))
    return {destructor, clang::Dtor_Complete};
  return function;
}

/// Plain, quiet C++ for the baseline processor: every target starts from this.
void configure(clang::CompilerInstance& compiler, const options& settings) {
  clang::LangOptions& language = compiler.getLangOpts();
  language.CUDA = language.CUDAIsDevice = false;
  language.Exceptions = language.CXXExceptions = false;
  language.MathErrno = false;
  // The full rules for infinities need a run-time library.
  language.setComplexRange(clang::LangOptions::CX_Improved);
  language.OMPTargetTriples.clear();
  language.EmitAllDecls = false;

  const bool instruments = is_instrumented(compiler, settings);
  clang::CodeGenOptions& code = compiler.getCodeGenOpts();
  const clang::CodeGenOptions host = std::exchange(code, clang::CodeGenOptions());
  if (instruments)
    request_instrumentation(host, language, code);
  else
    language.Sanitize.clear();
  request_hardening(host, code);
  const bool is_watched = instruments || is_debugged(host, settings);
  code.MergeAllConstants = !is_watched;
  // They bring jumps that belong to no line.
  code.DisableLifetimeMarkers = is_watched && !host.SanitizeAddressUseAfterScope;
  code.OptimizationLevel = 2;
  code.UnrollLoops = true;
  code.setInlining(clang::CodeGenOptions::NormalInlining);
  code.DwarfVersion = host.DwarfVersion;
  code.DebugNameTable = host.DebugNameTable;
  code.DebugColumnInfo = true;
  // The checker's reports name variables, and a debugger shows them.
  code.setDebugInfo(settings.checks_kernels || (is_watched && host.hasReducedDebugInfo())
                        ? llvm::codegenoptions::FullDebugInfo
                        : llvm::codegenoptions::DebugLineTablesOnly);
  code.DebugOmitUnreferencedMethods = true;
  // Code written for Visual C++ reads a float through an int pointer and expects it to work.
  code.RelaxedAliasing = true;
}

} // namespace

std::unique_ptr<clang::CodeGenerator>
generate_kernel_ir(clang::CompilerInstance& compiler, llvm::ArrayRef<clang::Decl*> declarations,
                   const function_set& replaced, llvm::ArrayRef<launch_site> kernels,
                   const linking::offered_functions& offers, const options& settings,
                   clang::CoverageSourceInfo* skipped_source, llvm::LLVMContext& context) {
  const llvm::SaveAndRestore language_as_parsed(compiler.getLangOpts());
  configure(compiler, settings);
  std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
      compiler.getDiagnostics(), "kernels", &compiler.getVirtualFileSystem(),
      compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(),
      context, skipped_source));
  generator->Initialize(compiler.getASTContext());

  definitions offered;
  for (clang::Decl* declaration : declarations)
    offered.collect(*declaration);

  // An inline definition is emitted only on demand. Overloads that differ in restriction alone
  // mangle alike, and the amp one comes first, so it also serves unannotated callers.
  llvm::StringSet<> symbols;
  for (auto* const functions : {&offered.amp_functions, &offered.other_functions})
    for (clang::FunctionDecl* function : *functions) {
      // One with a label may stand in for a function that only generated code calls. Coverage
      // lists even those that nothing calls.
      const bool may_be_needed = function->getMostRecentDecl()->isUsed(/*CheckUsedAttr=*/false) ||
                                 offers.contains(*function) ||
                                 function->hasAttr<clang::AsmLabelAttr>() ||
                                 (skipped_source != nullptr && is_marked_amp(*function));
      if (!may_be_needed || replaced.contains(function->getCanonicalDecl()) ||
          !symbols.insert(generator->GetMangledName(as_global(function))).second)
        continue;
      for (clang::FunctionDecl* redeclaration : function->redecls()) {
        redeclaration->setImplicitlyInline();
        redeclaration->dropAttrs<clang::UsedAttr, clang::ConstructorAttr, clang::DestructorAttr>();
      }
      generator->HandleTopLevelDecl(clang::DeclGroupRef(function));
    }
  for (clang::VarDecl* constant : offered.constants)
    generator->HandleTopLevelDecl(clang::DeclGroupRef(constant));
  for (const launch_site& kernel : kernels)
    generator->GetAddrOfGlobal(&kernel.entry(), /*isForDefinition=*/false);
  offers.request(*generator);

  generator->HandleTranslationUnit(compiler.getASTContext());
  if (generator->GetModule() == nullptr)
    return generator;
  restore_plain_operations(*generator->GetModule());
  if (compiler.getLangOpts().OpenMP != 0)
    serialise_openmp(*generator->GetModule());
  return generator;
}

} // namespace hcamp::compiler

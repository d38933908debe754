#include "frontend/precompiled/outline.h"

#include "frontend/ast/declarations.h"
#include "frontend/linkage/host_variables.h"
#include "frontend/precompiled/attachments.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace hcamp::compiler::precompiled {

/// Sema lists every function here, and each user of the header would load them all to no purpose:
/// the messages that the list is for are not stored. An explicit instance may name a private
/// member.
llvm::SmallSetVector<clang::Decl*, 4>& functions_with_deferred_messages(clang::Sema& sema);
template <auto Member> struct private_list {
  friend llvm::SmallSetVector<clang::Decl*, 4>&
  functions_with_deferred_messages(clang::Sema& sema) {
    return sema.*Member;
  }
};
template struct private_list<&clang::Sema::DeclsToCheckForDeferredDiags>;

namespace {

constexpr llvm::StringLiteral outline_name = "__hcamp_precompiled_outline";
/// An attachment of a header with variables that only a walk of everything finds.
constexpr llvm::StringLiteral needs_whole_walk = "accelerator_variables";

/// A kernel, or a class whose members' restrictions affect the code that follows.
bool belongs_in_outline(const clang::CXXRecordDecl* record) {
  return !record->isDependentContext() &&
         (has_annotation(*record, annotation::kernel) ||
          llvm::any_of(record->decls(), [&](const clang::Decl* member) {
            const clang::FunctionDecl* const function = member->getAsFunction();
            return function != nullptr && is_amp_only(*function) &&
                   (!is_library(*record) || llvm::isa<clang::CXXConstructorDecl>(function) ||
                    function->getOverloadedOperator() == clang::OO_Equal);
          }));
}

/// One for kernels alone, or one with a label, which generated code may call by that name.
bool belongs_in_outline(const clang::FunctionDecl* function) {
  return !function->isCXXClassMember() && !function->isTemplateInstantiation() &&
         ((is_amp_only(*function) && !is_library(*function)) ||
          (function->hasAttr<clang::AsmLabelAttr>() && function->doesThisDeclarationHaveABody()));
}

/// Whether a walk of the file's own declarations would miss this one.
bool hangs_from_header(const clang::Decl& declaration) {
  const clang::Decl* owner = &declaration;
  if (const auto* const instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(owner))
    owner = instance->isExplicitSpecialization() ? owner : instance->getSpecializedTemplate();
  else if (const auto* const variable = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(owner))
    owner = variable->isExplicitSpecialization() ? owner : variable->getSpecializedTemplate();
  else if (const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(owner);
           function != nullptr && function->isTemplateInstantiation() &&
           function->getPrimaryTemplate() != nullptr)
    owner = function->getPrimaryTemplate();
  return (owner == &declaration ? owner : owner->getCanonicalDecl())->isFromASTFile();
}

} // namespace

void write_outline(clang::CompilerInstance& compiler, const survey& code) {
  std::vector<clang::NamedDecl*> listed;
  const auto is_listed = [](const auto* declaration) { return belongs_in_outline(declaration); };
  llvm::copy_if(code.classes, std::back_inserter(listed), is_listed);
  llvm::copy_if(code.functions, std::back_inserter(listed), is_listed);
  // This kind of declaration is no more than a named list of others.
  clang::TranslationUnitDecl* const file = code.context.getTranslationUnitDecl();
  auto* const outline = clang::UsingPackDecl::Create(
      code.context, file, code.context.buildImplicitTypedef(code.context.IntTy, outline_name),
      listed);
  outline->setImplicit();
  file->addDecl(outline);

  if (!linking::host_variables(compiler).accelerator_variables().empty())
    attach(needs_whole_walk, "", compiler.getPreprocessor());
  functions_with_deferred_messages(compiler.getSema()).clear();
}

void replay_outline(clang::CompilerInstance& compiler, clang::ASTConsumer& consumer) {
  clang::ASTContext& context = compiler.getASTContext();
  const auto* const outline = context.getTranslationUnitDecl()
                                  ->lookup(&context.Idents.get(outline_name))
                                  .find_first<clang::UsingPackDecl>();
  if (outline == nullptr)
    return;
  clang::ASTMutationListener deaf;
  clang::ASTMutationListener* const installed = context.getASTMutationListener();
  clang::ASTMutationListener& listener = installed != nullptr ? *installed : deaf;
  for (clang::NamedDecl* declaration : outline->expansions())
    if (auto* const record = llvm::dyn_cast<clang::TagDecl>(declaration)) {
      listener.CompletedTagDefinition(record);
      consumer.HandleTagDeclDefinition(record);
    } else {
      listener.AddedVisibleDecl(declaration->getDeclContext(), declaration);
    }
}

void additions::note(clang::Decl& declaration) {
  const clang::DeclContext* scope = declaration.getDeclContext();
  while (scope != nullptr && !scope->isStdNamespace())
    scope = scope->getParent();
  if (scope == nullptr && hangs_from_header(declaration))
    from_header_.insert(&declaration);
}

void additions::limit_walks(clang::CompilerInstance& compiler) const {
  if (!is_in_use(compiler) || compiler.getDiagnostics().hasErrorOccurred() ||
      find_attachment(needs_whole_walk, compiler.getPreprocessor()))
    return;
  clang::ASTContext& context = compiler.getASTContext();
  std::vector<clang::Decl*> roots(from_header_.begin(), from_header_.end());
  llvm::copy_if(context.getTranslationUnitDecl()->noload_decls(), std::back_inserter(roots),
                [](const clang::Decl* declaration) { return !declaration->isFromASTFile(); });
  context.setTraversalScope(roots);
}

} // namespace hcamp::compiler::precompiled

#include "frontend/linkage/host_variables.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/launch_site.h"
#include "frontend/ast/object_layout.h"
#include "frontend/linkage/file_tag.h"
#include "frontend/messages/diagnostics.h"
#include "lowering/hidden_arguments.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>

namespace hcamp::compiler::linking {
namespace {

/// The host has no code for such a function, and so none of its static variables.
bool is_local_to_kernels(const clang::VarDecl& declaration) {
  for (const clang::DeclContext* scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(scope))
      if (is_marked_amp(*function) && !function->hasAttr<clang::CUDAHostAttr>())
        return true;
  return false;
}

/// The latest declaration has the most complete type.
std::uint64_t bytes_of(const clang::VarDecl& declaration) {
  const clang::QualType type = declaration.getMostRecentDecl()->getType();
  return type->isIncompleteType()
             ? 0
             : declaration.getASTContext().getTypeSizeInChars(type).getQuantity();
}

bool starts_with_pointer(const clang::VarDecl& declaration) {
  const clang::ASTContext& context = declaration.getASTContext();
  const clang::QualType type = context.getBaseElementType(declaration.getType());
  if (!type->isRecordType())
    return type->isPointerType();
  return llvm::any_of(lay_out(type, context).parts, [](const object_part& part) {
    return part.offset == 0 && part.kind == part_kind::pointer;
  });
}

clang::VarDecl& new_variable(clang::ASTContext& context, clang::SourceLocation place,
                             clang::QualType type, const std::string& symbol, bool is_inline) {
  auto* const made = clang::VarDecl::Create(
      context, context.getTranslationUnitDecl(), place, place, &context.Idents.get(symbol), type,
      context.getTrivialTypeSourceInfo(type), is_inline ? clang::SC_None : clang::SC_Static);
  if (is_inline)
    made->setImplicitlyInline();
  made->addAttr(clang::AsmLabelAttr::CreateImplicit(context, symbol, /*IsLiteralLabel=*/false));
  made->addAttr(clang::UsedAttr::CreateImplicit(context));
  made->addAttr(clang::NoDebugAttr::CreateImplicit(context));
  return *made;
}

} // namespace

llvm::StringRef obstacle_to_sharing(const clang::VarDecl& declaration) {
  if (declaration.getTLSKind() != clang::VarDecl::TLS_None)
    return "a variable of which each host thread has its own; capture a local copy";
  if (declaration.getType()->isReferenceType())
    return "a reference that the host binds; use the variable that it refers to";
  if (bytes_of(declaration) == 0)
    return "whose size is not known here; complete its type";
  if (leads_to_view(declaration.getType()))
    return "a static variable with an array or array_view; capture a local array_view of it";
  return "";
}

host_variables::host_variables(clang::CompilerInstance& host) : host_(host) {
  if (host.getDiagnostics().hasErrorOccurred())
    return;
  for (clang::Decl* root : host.getASTContext().getTraversalScope())
    collect(root);
  for (clang::VarDecl* declaration : declarations_)
    if (has_annotation(*declaration, annotation::accelerator_variable) &&
        declaration->isThisDeclarationADefinition() && !declaration->isStaticLocal() &&
        obstacle_to_sharing(*declaration).empty())
      accelerator_variables_.push_back(describe(*declaration, *declaration));
}

void host_variables::bind(const variable_uses& uses) {
  // The scope of walks may leave out a precompiled header.
  if (!uses.empty() && host_.getASTContext().getExternalSource() != nullptr)
    collect(host_.getASTContext().getTranslationUnitDecl());
  for (const auto& [global, declaration] : uses) {
    clang::VarDecl* const twin = twin_of(*declaration);
    if (twin == nullptr || bytes_of(*twin) != bytes_of(*declaration)) {
      report_error(declaration->getASTContext().getDiagnostics(), declaration->getLocation(),
                   "a kernel uses %0, which %select{has another size|is not declared}1 where "
                   "__HCC_ACCELERATOR__ is not defined; move it out of the #if")
          << declaration << (twin == nullptr);
      continue;
    }
    const bool needs_storage = is_local_to_kernels(*twin);
    const variable description =
        describe(needs_storage ? define_like(*twin, global->getName()) : *twin, *twin);
    if (needs_storage ||
        (twin->isStaticLocal() && has_annotation(*twin, annotation::accelerator_variable)))
      accelerator_variables_.push_back(description);
    mark_as_hosts(*global, description);
  }
}

void host_variables::collect(clang::Decl* declaration) {
  const auto collect_all = [&](const auto& declarations) {
    for (clang::Decl* each : declarations)
      collect(each);
  };
  if (!llvm::isa<clang::TemplateDecl>(declaration)) {
    if (declaration->isTemplated())
      return;
    if (auto* const found = llvm::dyn_cast<clang::VarDecl>(declaration);
        found != nullptr && found->hasGlobalStorage())
      declarations_.insert(found);
    else if (auto* const inner = llvm::dyn_cast<clang::DeclContext>(declaration))
      collect_all(inner->decls());
  } else if (!declaration->isCanonicalDecl()) {
    return;
  } else if (auto* const classes = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration)) {
    collect_all(llvm::to_vector(classes->specializations()));
  } else if (auto* const functions = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
    collect_all(llvm::to_vector(functions->specializations()));
  } else if (auto* const variables = llvm::dyn_cast<clang::VarTemplateDecl>(declaration)) {
    collect_all(llvm::to_vector(variables->specializations()));
  }
}

clang::VarDecl* host_variables::twin_of(const clang::VarDecl& declaration) const {
  const std::string identity = identity_of(declaration);
  const auto found = llvm::find_if(declarations_, [&](const clang::VarDecl* candidate) {
    return candidate->getName() == declaration.getName() && identity_of(*candidate) == identity;
  });
  return found != declarations_.end() ? (*found)->getMostRecentDecl() : nullptr;
}

/// All files that define the function share the storage.
clang::VarDecl& host_variables::define_like(clang::VarDecl& local, llvm::StringRef symbol) {
  clang::VarDecl& storage =
      new_variable(host_.getASTContext(), local.getLocation(), local.getType(),
                   "hcamp.static." + symbol.str(), local.isExternallyVisible());
  for (clang::AlignedAttr* alignment : local.specific_attrs<clang::AlignedAttr>())
    storage.addAttr(alignment);
  if (local.hasInit())
    storage.setInit(local.getInit());
  host_.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(&storage));
  return storage;
}

variable host_variables::describe(clang::VarDecl& storage, const clang::VarDecl& declaration) {
  if (symbol_prefix_.empty())
    symbol_prefix_ = variable::symbol_prefix.str() +
                     file_tag(host_.getSourceManager(), host_.getLangOpts()) + ".";
  const variable description{
      .address_symbol = symbol_prefix_ + std::to_string(described_++),
      .bytes = bytes_of(storage),
      .name = declaration.getQualifiedNameAsString(),
      .flags = (storage.getType().isConstant(host_.getASTContext()) ? 0U : HCAMP_VARIABLE_WRITTEN) |
               (starts_with_pointer(storage) ? HCAMP_VARIABLE_FOLLOWED : 0U)};

  clang::ASTContext& context = host_.getASTContext();
  const clang::SourceLocation place = storage.getLocation();
  const clang::QualType type = context.getPointerType(storage.getType());
  clang::VarDecl& pointer = new_variable(context, place, type.withConst(),
                                         description.address_symbol, /*is_inline=*/false);
  auto* const name = clang::DeclRefExpr::Create(context, {}, {}, &storage,
                                                /*RefersToEnclosingVariableOrCapture=*/false, place,
                                                storage.getType(), clang::VK_LValue);
  pointer.setInit(clang::UnaryOperator::Create(context, name, clang::UO_AddrOf, type,
                                               clang::VK_PRValue, clang::OK_Ordinary, place,
                                               /*CanOverflow=*/false, {}));
  host_.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(&pointer));
  return description;
}

} // namespace hcamp::compiler::linking

#include "frontend/ast/launch_site.h"

#include "frontend/ast/both_sides.h"
#include "frontend/ast/declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace hcamp::compiler {
namespace {

class identity_writer {
public:
  identity_writer(std::string& text, const clang::ASTContext& context)
      : out_(text), context_(context) {}

  void write(clang::QualType written) {
    const clang::QualType type = written.getCanonicalType();
    out_ << type.getQualifiers().getAsString() << ' ';
    if (const clang::TagDecl* const tag = type->getAsTagDecl()) {
      write(*tag);
    } else if (type->isPointerType() || type->isReferenceType()) {
      out_ << type->getTypeClassName();
      write(type->getPointeeType());
    } else if (const auto* const array = context_.getAsConstantArrayType(type)) {
      out_ << '[' << array->getZExtSize() << ']';
      write(array->getElementType());
    } else {
      type.getUnqualifiedType().print(out_, context_.getPrintingPolicy());
    }
  }

  void write(const clang::NamedDecl& declaration) {
    for (const clang::DeclContext* scope = declaration.getDeclContext(); scope != nullptr;
         scope = scope->getParent())
      if (const auto* const named = llvm::dyn_cast<clang::NamedDecl>(scope)) {
        write(*named);
        break;
      }
    out_ << "::" << declaration.getDeclName();
    if (const auto* const function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (const clang::TemplateArgumentList* arguments = function->getTemplateSpecializationArgs())
        write(arguments->asArray());
    } else if (const auto* const instance =
                   llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration)) {
      write(instance->getTemplateArgs().asArray());
    } else if (const auto* const variable =
                   llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&declaration)) {
      write(variable->getTemplateArgs().asArray());
    } else if (llvm::isa<clang::TagDecl, clang::VarDecl>(declaration) &&
               (!declaration.getDeclName() || declaration.getParentFunctionOrMethod())) {
      write(declaration.getLocation());
    }
  }

private:
  void write(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    out_ << '<';
    for (const clang::TemplateArgument& argument : arguments) {
      if (argument.getKind() == clang::TemplateArgument::Type)
        write(argument.getAsType());
      else if (argument.getKind() == clang::TemplateArgument::Pack)
        write(argument.pack_elements());
      else
        argument.print(context_.getPrintingPolicy(), out_, /*IncludeType=*/true);
      out_ << ',';
    }
    out_ << '>';
  }

  /// The spelling at every level of macro expansion: one macro may hold or repeat many lambdas.
  void write(clang::SourceLocation place) {
    const clang::SourceManager& sources = context_.getSourceManager();
    for (; place.isValid(); place = sources.getImmediateExpansionRange(place).getBegin()) {
      const clang::SourceLocation spelled = sources.getSpellingLoc(place);
      const bool is_in_main_file = sources.isWrittenInMainFile(spelled);
      if (is_in_main_file && holds_both_sides(sources))
        out_ << '@' << sources.getPresumedLoc(spelled).getFilename() << ':'
             << sources.getPresumedLineNumber(spelled);
      else if (is_in_main_file) // Standard input has a name in one pass only.
        out_ << '@' << sources.getFileOffset(spelled);
      else if (!sources.isWrittenInScratchSpace(spelled) &&
               !sources.isWrittenInCommandLineFile(spelled))
        out_ << '@' << sources.getFilename(spelled) << '+' << sources.getFileOffset(spelled);
      if (place.isFileID())
        break;
    }
  }

  llvm::raw_string_ostream out_;
  const clang::ASTContext& context_;
};

} // namespace

std::string identity_of(clang::QualType type, const clang::ASTContext& context) {
  std::string text;
  identity_writer(text, context).write(type);
  return text;
}

std::string identity_of(const clang::VarDecl& variable) {
  std::string text;
  identity_writer(text, variable.getASTContext()).write(variable);
  return text;
}

std::optional<launch_site> launch_site::of(clang::TagDecl& declaration) {
  auto* const instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration);
  if (instance == nullptr || instance->isInvalidDecl() ||
      !has_annotation(*instance, annotation::kernel))
    return std::nullopt;
  return launch_site(*instance);
}

bool launch_site::is_entry(const clang::FunctionDecl& function) {
  const auto* const method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && has_annotation(*method->getParent(), annotation::kernel);
}

bool launch_site::has_sound_object() const {
  const clang::CXXRecordDecl* const object = object_type()->getAsCXXRecordDecl();
  return object != nullptr && object->isCompleteDefinition() && !object->isInvalidDecl() &&
         !object->isDependentContext();
}

clang::CXXMethodDecl& launch_site::member(llvm::StringRef name) const {
  return *instance_->lookup(&instance_->getASTContext().Idents.get(name))
              .find_first<clang::CXXMethodDecl>();
}

clang::SourceLocation launch_site::location() const {
  const clang::TagDecl* const object = object_type()->getAsTagDecl();
  return object != nullptr ? object->getLocation() : instance_->getPointOfInstantiation();
}

std::string launch_site::identity() const {
  const clang::ASTContext& context = instance_->getASTContext();
  return identity_of(context.getRecordType(instance_), context);
}

} // namespace hcamp::compiler

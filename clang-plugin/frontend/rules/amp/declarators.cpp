/// \file
/// The rules for what a restrict(amp) function declares and captures
/// (specification 2.4.2, 2.4.3.3).

#include "frontend/ast/declarations.h"
#include "frontend/rules/amp/function_check.h"

namespace hcamp::compiler {
namespace {

/// The narrowest type of C++ AMP that holds the same values, or else the widest of its kind.
llvm::StringRef replacement_for(const clang::BuiltinType& type, const clang::ASTContext& context) {
  if (type.isFloatingPoint())
    return "double";
  if (context.getTypeSize(&type) > context.getTypeSize(context.IntTy))
    return type.isSignedInteger() ? "long" : "unsigned long";
  return type.isSignedInteger() || type.isBooleanType() ? "int" : "unsigned";
}

std::vector<clang::FixItHint> retype(const clang::TypeSourceInfo& written,
                                     const clang::ASTContext& context) {
  clang::TypeLoc spelled = written.getTypeLoc().getUnqualifiedLoc();
  while (const auto array = spelled.getAs<clang::ArrayTypeLoc>())
    spelled = array.getElementLoc().getUnqualifiedLoc();
  const auto builtin = spelled.getAs<clang::BuiltinTypeLoc>();
  if (!builtin || builtin.getBeginLoc().isMacroID())
    return {};
  return {clang::FixItHint::CreateReplacement(builtin.getSourceRange(),
                                              replacement_for(*builtin.getTypePtr(), context))};
}

bool has_c_twin(const clang::FunctionDecl& function) {
  return llvm::any_of(function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()),
                      [](const clang::NamedDecl* found) {
                        const auto* const other = llvm::dyn_cast<clang::FunctionDecl>(found);
                        return other != nullptr && other->isExternC() && !is_amp_function(*other) &&
                               !is_library(*other);
                      });
}

void check_object(const function_check& check, const clang::CXXMethodDecl& method) {
  const clang::SourceLocation place = method.getLocation();
  if (method.isVirtual())
    check.refuse({rule::virtual_function, place, quoted_name(method)});
  else if (method.isImplicitObjectMemberFunction())
    check.check_type(method.getThisType(), type_use::variable, place,
                     "the object of " + quoted_name(method));
}

} // namespace

void function_check::check_type(clang::QualType type, type_use use, clang::SourceLocation place,
                                const std::string& subject,
                                const clang::TypeSourceInfo* written) const {
  std::optional<violation> found = find_type_fault(type, use, context());
  if (!found)
    return;
  found->place = place;
  found->subject = subject;
  if (written != nullptr &&
      (found->broken == rule::fundamental_type || found->broken == rule::element_alignment))
    found->edits = retype(*written, context());
  refuse(std::move(*found));
}

void check_declarator(const function_check& check) {
  const clang::FunctionDecl& function = check.function;
  const clang::SourceLocation place = function.getLocation();
  const std::string name = quoted_name(function);
  if (const auto* const method = llvm::dyn_cast<clang::CXXMethodDecl>(&function))
    check_object(check, *method);
  check.check_type(function.getReturnType(), type_use::variable, place, "the result of " + name);
  for (const clang::ParmVarDecl* parameter : function.parameters())
    check.check_type(parameter->getType(), type_use::variable, parameter->getLocation(),
                     parameter->getDeclName() ? "the parameter " + quoted_name(*parameter)
                                              : "a parameter of " + name,
                     parameter->getTypeSourceInfo());
  if (function.isVariadic())
    check.refuse({rule::ellipsis, function.getEllipsisLoc(), name});
  if (const clang::SourceRange written = function.getExceptionSpecSourceRange();
      written.isValid() && clang::isDynamicExceptionSpec(function.getExceptionSpecType()))
    check.refuse({.broken = rule::exception_specification,
                  .place = written.getBegin(),
                  .subject = name,
                  .edits = {clang::FixItHint::CreateRemoval(written)},
                  .edits_are_safe = true});
  if (function.isExternC() && (function.hasAttr<clang::CUDAHostAttr>() || has_c_twin(function)))
    check.refuse({rule::c_linkage, place, name});
}

void check_lambda_captures(const function_check& check, bool is_part_of_kernel) {
  const clang::CXXRecordDecl& closure =
      *llvm::cast<clang::CXXMethodDecl>(check.function).getParent();
  for (const auto& [capture, field] : llvm::zip(closure.captures(), closure.fields())) {
    const clang::SourceLocation place = capture.getLocation();
    const std::string name =
        capture.capturesVariable() ? quoted_name(*capture.getCapturedVar()) : "'this'";
    const clang::QualType type = field->getType();
    const bool is_array = is_instance_of(type.getNonReferenceType(), annotation::array);
    const bool is_address = type->isPointerType() || type->isNullPtrType();
    if (is_part_of_kernel && (is_array || is_address || type->isReferenceType()))
      continue;
    if (const std::optional<violation> fault =
            find_type_fault(type, type_use::variable, check.context());
        is_part_of_kernel && fault && fault->broken == rule::library_container)
      continue;
    if (is_address)
      check.refuse({rule::pointer_capture, place, name});
    else if (type->isReferenceType() && !is_array)
      check.refuse({rule::reference_capture, place, name});
    else
      check.check_type(type, type_use::variable, place, "the capture " + name);
  }
}

} // namespace hcamp::compiler

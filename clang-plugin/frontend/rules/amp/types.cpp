#include "frontend/rules/amp/types.h"

#include "frontend/ast/declarations.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace hcamp::compiler {
namespace {

constexpr unsigned alignment_bits = 32;

bool is_amp_fundamental(clang::QualType type) {
  using builtin = clang::BuiltinType;
  const auto* const fundamental = type->getAs<builtin>();
  return fundamental != nullptr &&
         llvm::is_contained({builtin::Void, builtin::Bool, builtin::Int, builtin::UInt,
                             builtin::Long, builtin::ULong, builtin::Float, builtin::Double},
                            fundamental->getKind());
}

class type_inspector {
public:
  using verdict = std::optional<violation>;

  type_inspector(const clang::ASTContext& context, bool allows_containers)
      : context_(context), allows_containers_(allows_containers) {}

  verdict inspect_variable(clang::QualType type) {
    const clang::QualType referred = type.getNonReferenceType();
    if (referred.isVolatileQualified())
      return fault(rule::volatile_type, type);
    if (referred->isNullPtrType())
      return type->isReferenceType() ? fault(rule::pointer_to_pointer, type) : std::nullopt;
    if (!referred->isPointerType() && !type->isReferenceType())
      return inspect_value(type);
    const clang::QualType target =
        referred->isPointerType() ? referred->getPointeeType() : referred;
    if (target->isFunctionType())
      return fault(rule::function_pointer, type);
    if (target->isPointerType() || target->isNullPtrType())
      return fault(rule::pointer_to_pointer, type);
    return is_instance_of(target, annotation::array) ? std::nullopt : inspect_value(target);
  }

  verdict inspect_element(clang::QualType type) {
    if (verdict inner = inspect_value(type))
      return inner;
    return is_measurable(type) && context_.getTypeSize(type) % alignment_bits != 0
               ? fault(rule::element_alignment, type)
               : std::nullopt;
  }

  verdict inspect_value(clang::QualType type) {
    if (type->isDependentType() || type->containsErrors() || type->isUndeducedType())
      return std::nullopt;
    if (type.isVolatileQualified())
      return fault(rule::volatile_type, type);
    const clang::QualType target = type.getNonReferenceType();
    const bool is_array = is_instance_of(target, annotation::array);
    const bool is_view = is_instance_of(target, annotation::view);
    if ((is_array || is_view) && !allows_containers_)
      return fault(rule::nested_container, type);
    if (is_array)
      return type->isReferenceType() ? std::nullopt : fault(rule::array_value, type);
    if (type->isMemberFunctionPointerType() || type->isFunctionPointerType())
      return fault(rule::function_pointer, type);
    if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType())
      return fault(rule::stored_pointer, type);
    if (is_view || type->isMemberDataPointerType() || is_amp_fundamental(type))
      return std::nullopt;
    if (const clang::ArrayType* const array = context_.getAsArrayType(type))
      return llvm::isa<clang::VariableArrayType>(array) ? fault(rule::variable_length_array, type)
                                                        : inspect_element(array->getElementType());
    if (const auto* const enumeration = type->getAs<clang::EnumType>()) {
      const clang::QualType base = enumeration->getDecl()->getIntegerType();
      return base.isNull() || (is_amp_fundamental(base) && !base->isBooleanType())
                 ? std::nullopt
                 : fault(rule::enumeration_type, type, enumeration->getDecl()->getLocation());
    }
    if (const clang::CXXRecordDecl* const record = type->getAsCXXRecordDecl())
      return is_measurable(type) ? in_users_terms(inspect_class(*record->getDefinition()), type)
                                 : std::nullopt;
    return fault(rule::fundamental_type, type);
  }

private:
  static bool is_measurable(clang::QualType type) {
    const clang::Type* const base = type->getBaseElementTypeUnsafe();
    return !type->isIncompleteType() && !type->isDependentType() && !type->containsErrors() &&
           (!base->isRecordType() || !base->getAsRecordDecl()->isInvalidDecl());
  }

  verdict fault(rule broken, clang::QualType culprit, clang::SourceLocation cure = {}) const {
    return violation{.broken = broken,
                     .place = {},
                     .detail = quoted_name(culprit, context_),
                     .cure_place = cure};
  }

  /// The members of the standard library's classes mean nothing to the user.
  verdict in_users_terms(verdict inner, clang::QualType type) const {
    const bool is_opaque =
        inner && inner->remarks.empty() && type->getAsCXXRecordDecl()->isInStdNamespace() &&
        llvm::is_contained({rule::stored_pointer, rule::library_container}, inner->broken);
    return is_opaque ? fault(rule::library_container, type) : inner;
  }

  /// Records the step from a class into the part that is at fault, unless it is the library's.
  verdict through(verdict inner, clang::SourceLocation place, std::string step) const {
    if (is_library(place, context_.getSourceManager()))
      return inner;
    inner->remarks.insert(inner->remarks.begin(), {place, std::move(step)});
    if (inner->cure_place.isInvalid())
      inner->cure_place = place;
    return inner;
  }

  verdict inspect_class(const clang::CXXRecordDecl& record) {
    // A lambda's captures have rules of their own.
    if (record.isLambda() || !seen_.insert(&record).second)
      return std::nullopt;
    const clang::QualType type = context_.getRecordType(&record);
    if (record.isDynamicClass())
      return fault(rule::virtual_class, type, record.getLocation());
    for (const clang::CXXBaseSpecifier& base : record.bases())
      if (verdict inner = inspect_value(base.getType()))
        return through(inner, base.getBaseTypeLoc(),
                       "through the base " + quoted_name(base.getType(), context_));
    for (const clang::FieldDecl* field : record.fields())
      if (verdict inner = inspect_member(*field))
        return through(inner, field->getLocation(), "through the member " + quoted_name(*field));
    return std::nullopt;
  }

  verdict inspect_member(const clang::FieldDecl& field) {
    if (field.isBitField())
      return violation{.broken = rule::bit_field, .place = {}, .detail = quoted_name(field)};
    if (verdict inner = inspect_value(field.getType()))
      return inner;
    if (context_.getFieldOffset(&field) % alignment_bits != 0)
      return violation{.broken = rule::member_alignment, .place = {}, .detail = quoted_name(field)};
    return std::nullopt;
  }

  const clang::ASTContext& context_;
  bool allows_containers_;
  llvm::SmallPtrSet<const clang::CXXRecordDecl*, 8> seen_;
};

} // namespace

std::optional<violation> find_type_fault(clang::QualType type, type_use use,
                                         const clang::ASTContext& context) {
  type_inspector inspector(context, use == type_use::variable);
  if (use == type_use::variable)
    return inspector.inspect_variable(type);
  return use == type_use::element ? inspector.inspect_element(type) : inspector.inspect_value(type);
}

} // namespace hcamp::compiler

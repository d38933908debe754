#include "frontend/ast/object_layout.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/launch_site.h"
#include "ir/trusted_views.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecordLayout.h>

namespace hcamp::compiler {
namespace {

/// The rank of the view of bytes that every texture_storage is.
constexpr std::uint32_t texture_storage_rank = 6;

part_kind kind_of(clang::QualType type) {
  const clang::QualType target = type.getNonReferenceType();
  if (is_instance_of(target, annotation::view))
    return type->isReferenceType() ? part_kind::view_reference : part_kind::view;
  if (is_instance_of(target, annotation::array))
    return type->isReferenceType() ? part_kind::array_reference : part_kind::array;
  if (type->isReferenceType())
    return part_kind::reference;
  return type->isPointerType() ? part_kind::pointer : part_kind::plain;
}

/// Whether the type or anything in it, or with `follows_pointers` behind it, matches.
template <typename Predicate>
bool contains(clang::QualType type, bool follows_pointers, Predicate matches,
              llvm::SmallPtrSetImpl<const clang::Type*>& seen) {
  type = clang::QualType(type.getCanonicalType()->getBaseElementTypeUnsafe(), 0);
  if (!seen.insert(type.getTypePtr()).second)
    return false;
  if (matches(type))
    return true;
  const auto within = [&](const auto& inner) {
    return contains(inner.getType(), follows_pointers, matches, seen);
  };
  if (type->isPointerType() || type->isReferenceType())
    return follows_pointers && contains(type->getPointeeType(), true, matches, seen);
  const clang::CXXRecordDecl* const record = type->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() &&
         (llvm::any_of(record->bases(), within) ||
          llvm::any_of(record->fields(), [&](const auto* field) { return within(*field); }));
}

bool needs_walking(clang::QualType type) {
  llvm::SmallPtrSet<const clang::Type*, 16> seen;
  return contains(
      type, false,
      [](clang::QualType inner) {
        const clang::CXXRecordDecl* const record = inner->getAsCXXRecordDecl();
        return kind_of(inner) != part_kind::plain || (record != nullptr && record->isLambda());
      },
      seen);
}

class walker {
public:
  walker(const clang::ASTContext& context, object_layout& layout)
      : context_(context), layout_(layout) {}

  void walk(object_part part) {
    part.kind = kind_of(part.type);
    const clang::CXXRecordDecl* const record = part.type->getAsCXXRecordDecl();
    const auto* const array = context_.getAsConstantArrayType(part.type);
    if (part.kind == part_kind::plain && record != nullptr && !record->isUnion()) {
      walk_record(*record, part);
    } else if (array != nullptr && needs_walking(part.type)) {
      const std::uint64_t stride = size_of(array->getElementType());
      for (std::uint64_t position = 0; position < array->getZExtSize(); ++position) {
        const std::string subscript = "[" + std::to_string(position) + "]";
        walk(inner(part, array->getElementType(), position * stride, subscript, subscript));
      }
    } else {
      part.bytes = part.type->isReferenceType() ? sizeof(void*) : size_of(part.type);
      layout_.parts.push_back(std::move(part));
    }
  }

private:
  std::uint64_t size_of(clang::QualType type) const {
    return context_.getTypeSizeInChars(type).getQuantity();
  }

  static object_part inner(object_part outer, clang::QualType type, std::uint64_t offset,
                           const std::string& name, const std::string& key) {
    outer.type = type;
    outer.offset += offset;
    outer.name += name;
    outer.key += key;
    return outer;
  }

  void walk_record(const clang::CXXRecordDecl& record, const object_part& whole) {
    const clang::ASTRecordLayout& offsets = context_.getASTRecordLayout(&record);
    const clang::CXXDestructorDecl* const destructor = record.getDestructor();
    layout_.owns_memory |= destructor != nullptr && destructor->isUserProvided();
    for (const clang::CXXBaseSpecifier& base : record.bases())
      if (!base.isVirtual())
        walk(inner(whole, base.getType(),
                   offsets.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(),
                   "", ":" + identity_of(base.getType(), context_)));

    for (const clang::FieldDecl* field : record.fields()) {
      const std::uint64_t first_bit = offsets.getFieldOffset(field->getFieldIndex());
      const clang::LambdaCapture* const capture =
          record.isLambda() ? record.captures_begin() + field->getFieldIndex() : nullptr;
      const std::string name = capture != nullptr ? name_of(*capture) : field->getNameAsString();
      const bool shows_name = !whole.name.empty() && !name.empty();
      object_part part =
          inner(whole, field->getType(), first_bit / 8, (shows_name ? "." : "") + name, "." + name);
      // Captures from a parameter pack share a name.
      part.key += std::to_string(uses_of_key_[part.key]++);
      part.field = capture != nullptr ? nullptr : field;
      if (capture != nullptr) {
        part.closure = &record;
        part.capture = capture;
      }
      if (field->isBitField()) {
        part.bytes = llvm::divideCeil(first_bit % 8 + field->getBitWidthValue(context_), 8);
        part.key += "@" + std::to_string(first_bit % 8);
        layout_.parts.push_back(std::move(part));
      } else {
        walk(std::move(part));
      }
    }
  }

  static std::string name_of(const clang::LambdaCapture& capture) {
    return capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "this";
  }

  const clang::ASTContext& context_;
  object_layout& layout_;
  llvm::StringMap<unsigned> uses_of_key_;
};

capture describe_view(const object_part& part, const clang::ASTContext& context) {
  const clang::QualType type = part.type.getNonReferenceType();
  const clang::TemplateArgumentList& arguments =
      llvm::cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl())
          ->getTemplateArgs();
  const clang::QualType element = arguments[0].getAsType();
  const bool is_array = part.kind == part_kind::array_reference;
  const bool is_read_only = element.isConstQualified() || (is_array && type.isConstQualified());
  const bool is_texture = is_instance_of(type, annotation::texture);
  const std::uint64_t rank =
      is_texture ? texture_storage_rank : arguments[1].getAsIntegral().getZExtValue();
  const std::int64_t element_bytes =
      is_texture ? 1 : context.getTypeSizeInChars(element).getQuantity();
  return {.kind = part.kind == part_kind::view ? HCAMP_CAPTURE_VIEW : HCAMP_CAPTURE_VIEW_REFERENCE,
          .flags = (is_read_only ? 0U : HCAMP_CAPTURE_WRITTEN) |
                   (is_array ? HCAMP_CAPTURE_ARRAY : 0U) |
                   (is_texture ? HCAMP_CAPTURE_TEXTURE : 0U) |
                   (is_instance_of(type, trusted_view::annotation) ? trusted_view::flag : 0U),
          .offset = static_cast<std::uint32_t>(part.offset),
          .view_offset = static_cast<std::uint32_t>(part.offset),
          .rank = static_cast<std::uint32_t>(rank),
          .element_bytes = static_cast<std::uint32_t>(element_bytes),
          .name = part.name};
}

} // namespace

object_layout lay_out(clang::QualType object, const clang::ASTContext& context) {
  object_layout layout;
  layout.bytes = context.getTypeSizeInChars(object).getQuantity();
  object_part whole;
  whole.type = object;
  walker(context, layout).walk(whole);
  return layout;
}

bool leads_to_view(clang::QualType type) {
  llvm::SmallPtrSet<const clang::Type*, 16> seen;
  return contains(
      type, true,
      [](clang::QualType inner) {
        return kind_of(inner) == part_kind::view || kind_of(inner) == part_kind::array;
      },
      seen);
}

void describe_arguments(const object_layout& layout, const clang::ASTContext& context,
                        kernel_interface& kernel) {
  kernel.object_bytes = static_cast<std::uint32_t>(layout.bytes);
  std::uint64_t end = llvm::alignTo(layout.bytes, alignof(hcamp_view));
  for (const object_part& part : layout.parts) {
    if (part.kind == part_kind::pointer || part.kind == part_kind::reference) {
      kernel.captures.push_back(
          {.offset = static_cast<std::uint32_t>(part.offset), .name = part.name});
      kernel.borrows |= layout.owns_memory || part.kind == part_kind::reference ||
                        (part.capture != nullptr && part.capture->capturesThis());
    } else if (part.kind != part_kind::plain) {
      capture& view = kernel.captures.emplace_back(describe_view(part, context));
      if (view.kind == HCAMP_CAPTURE_VIEW_REFERENCE) {
        view.view_offset = static_cast<std::uint32_t>(end);
        // The whole class, since a kernel may copy a view.
        end += context.getTypeSizeInChars(part.type.getNonReferenceType()).getQuantity();
      }
    }
  }
  kernel.grid_offset = static_cast<std::uint32_t>(end);
  kernel.argument_bytes =
      static_cast<std::uint32_t>(end + sizeof(hcamp_grid) + kernel.rank * sizeof(std::int32_t));
}

} // namespace hcamp::compiler

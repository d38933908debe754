/// \file
/// Walks a kernel object's type, through closures, bases, members and arrays.
#pragma once

#include "ir/kernel.h"

#include <clang/AST/DeclCXX.h>

namespace hcamp::compiler {

enum class part_kind { plain, view, array, view_reference, array_reference, reference, pointer };

/// A piece of the kernel object that the walk does not look into.
struct object_part {
  part_kind kind = part_kind::plain;
  std::string name; ///< As the user would write it: `filter.taps`.
  std::string key;  ///< Tells the part from all others, alike in both passes.
  clang::QualType type;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  /// The innermost lambda that the part is in, and its capture there; null in a functor.
  const clang::CXXRecordDecl* closure = nullptr;
  const clang::LambdaCapture* capture = nullptr;
  const clang::FieldDecl* field = nullptr; ///< Null if the part is the capture itself.
};

struct object_layout {
  std::vector<object_part> parts;
  std::uint64_t bytes = 0;
  /// Some type in it frees, when it is destroyed, what its pointers point to.
  bool owns_memory = false;
};

object_layout lay_out(clang::QualType object, const clang::ASTContext& context);

/// Whether an array or view can be reached from the type, through pointers too.
bool leads_to_view(clang::QualType type);

/// The capture table and the argument block, for an object that check_captures accepted.
void describe_arguments(const object_layout& layout, const clang::ASTContext& context,
                        kernel_interface& kernel);

} // namespace hcamp::compiler

/// \file
/// The attribute that `tile_static` is rewritten to.

#include "ir/annotations.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

namespace hcamp::compiler {
namespace {

class tile_static_attribute final : public clang::ParsedAttrInfo {
public:
  tile_static_attribute() {
    static constexpr Spelling spelling{clang::ParsedAttr::AS_GNU, tile_static_attribute_name};
    Spellings = spelling;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& written) const override {
    declaration->addAttr(clang::AnnotateAttr::Create(sema.Context, annotation::tile_static, nullptr,
                                                     0, written.getRange()));
    // Other threads set the variable, and -Wuninitialized leaves only implicit ones alone.
    if (const auto* const variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        variable != nullptr && variable->isLocalVarDecl()) {
      declaration->setImplicit();
      // Or -ftrivial-auto-var-init would have each thread overwrite it.
      declaration->addAttr(clang::UninitializedAttr::CreateImplicit(sema.Context));
    }
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<tile_static_attribute>
    tile_static_registration(tile_static_attribute_name, "tile_static");

} // namespace
} // namespace hcamp::compiler

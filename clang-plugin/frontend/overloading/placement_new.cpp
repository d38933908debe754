#include "frontend/overloading/placement_new.h"

#include "frontend/ast/declarations.h"
#include "frontend/syntax/scopes.h"

namespace hcamp::compiler {
namespace {

/// No restrict(amp) overload can be added to a function that serves both sides.
bool declares_amp_allocator(const token_list& tokens) {
  namespace tok = clang::tok;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at].isNot(tok::kw_operator) || !tokens[at + 1].isOneOf(tok::kw_new, tok::kw_delete))
      continue;
    for (std::size_t next = at; !tokens[next].isOneOf(tok::semi, tok::l_brace, tok::eof); ++next)
      if (is_side_attribute(tokens, next, "device") &&
          scopes_of(tokens)[at] == scope_kind::in_namespace)
        return true;
  }
  return false;
}

class placement_opener final : public parser_hook {
public:
  placement_opener(clang::Sema& sema, bool has_own) : parser_hook(sema), has_own_(has_own) {}

  void follow_parser(const clang::Token& token) override {
    if (has_own_ || token.isNot(clang::tok::kw_new) ||
        is_library(token.getLocation(), sema_.getSourceManager()))
      return;
    for (const auto kind :
         {clang::OO_New, clang::OO_Array_New, clang::OO_Delete, clang::OO_Array_Delete})
      for (clang::NamedDecl* found : sema_.Context.getTranslationUnitDecl()->lookup(
               sema_.Context.DeclarationNames.getCXXOperatorName(kind)))
        if (auto* const function = llvm::dyn_cast<clang::FunctionDecl>(found);
            function != nullptr && function->isReservedGlobalPlacementOperator() &&
            !function->hasAttr<clang::CUDAHostAttr>())
          open_to_both_sides(*function);
  }

private:
  bool has_own_; ///< The program declares a restrict(amp) `new` or `delete` outside classes.
};

} // namespace

std::unique_ptr<parser_hook> allow_placement_new(clang::Sema& sema, const token_list& tokens) {
  return std::make_unique<placement_opener>(sema, declares_amp_allocator(tokens));
}

} // namespace hcamp::compiler

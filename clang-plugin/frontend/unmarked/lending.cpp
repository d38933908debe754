#include "frontend/unmarked/lending.h"

#include "frontend/ast/declarations.h"

namespace hcamp::compiler {
namespace {

bool borrows(const clang::Decl* scope) {
  const auto* const function = llvm::dyn_cast_or_null<clang::FunctionDecl>(scope);
  return function != nullptr && !function->isMain() && !is_marked_amp(*function) &&
         !is_marked_cpu_only(*function);
}

/// The bodies of a class's functions are parsed together, right after the class.
bool has_borrowing_member(const clang::DeclContext& record) {
  return llvm::any_of(record.decls(), [](const clang::Decl* member) {
    if (const auto* const inner = llvm::dyn_cast<clang::CXXRecordDecl>(member))
      return has_borrowing_member(*inner);
    const clang::FunctionDecl* const function = member->getAsFunction();
    return borrows(function) && function->willHaveBody();
  });
}

bool can_be_lent(const clang::FunctionDecl& function) {
  return is_marked_amp(function) && is_amp_only(function) && !is_library(function) &&
         !function.getLexicalDeclContext()->isDependentContext();
}

class lender final : public parser_hook {
public:
  explicit lender(clang::Sema& sema)
      : parser_hook(sema), host_(clang::CUDAHostAttr::CreateImplicit(sema.Context)) {}

  /// The parser reads one token ahead, so the file may end while it is still in a function.
  void follow_parser(const clang::Token& token) override {
    lend(token.isNot(clang::tok::eof) && borrows(llvm::cast<clang::Decl>(sema_.CurContext)));
  }

  void AddedVisibleDecl(const clang::DeclContext* scope, const clang::Decl* declaration) override {
    auto* const function = const_cast<clang::FunctionDecl*>(declaration->getAsFunction());
    if (function == nullptr || scope->isRecord() || llvm::is_contained(lent_, function))
      return;
    if (can_be_lent(*function)) {
      hear_of_precompiled_namesakes(*function);
      if (!host_names_.contains(key_of(*function)))
        add(*function);
    } else if (!is_marked_amp(*function) && host_names_.insert(key_of(*function)).second) {
      llvm::erase_if(lent_, [&](clang::FunctionDecl* earlier) {
        const bool clashes = !earlier->isCXXClassMember() && key_of(*earlier) == key_of(*function);
        if (clashes)
          set_side(*earlier, false);
        return clashes;
      });
    }
  }

  void CompletedTagDefinition(const clang::TagDecl* record) override {
    for (clang::Decl* member : record->decls())
      if (clang::FunctionDecl* const function = member->getAsFunction();
          function != nullptr && can_be_lent(*function) && !has_host_namesake(*function))
        add(*function);
    if (!lent_.empty() && earlier_states_.empty() && has_borrowing_member(*record))
      lend(true);
  }

  void atTemplateBegin(const clang::Sema& /*sema*/, const synthesis& work) override {
    earlier_states_.push_back(is_lending_);
    if (work.Kind == synthesis::TemplateInstantiation)
      lend(borrows(work.Entity));
  }
  void atTemplateEnd(const clang::Sema& /*sema*/, const synthesis& /*work*/) override {
    lend(earlier_states_.pop_back_val());
  }

private:
  /// Operators, which the library has under every name, are told apart by their types too.
  using name_key = std::pair<clang::DeclarationName, const clang::Type*>;

  static name_key key_of(const clang::FunctionDecl& function) {
    const bool is_operator = function.isOverloadedOperator() && function.getNumParams() > 0;
    if (!is_operator)
      return {function.getDeclName(), nullptr};
    const clang::QualType first = function.getParamDecl(0)->getType().getNonReferenceType();
    return {function.getDeclName(), first.getCanonicalType().getTypePtr()};
  }

  static bool has_host_namesake(const clang::FunctionDecl& member) {
    return llvm::any_of(
        member.getDeclContext()->lookup(member.getDeclName()), [](const clang::NamedDecl* found) {
          const clang::FunctionDecl* const other = found->getAsFunction();
          return other == nullptr ||
                 (!is_marked_amp(*other) && other->isUserProvided() && !other->isImplicit());
        });
  }

  /// No listener is told of what a precompiled header declares.
  void hear_of_precompiled_namesakes(const clang::FunctionDecl& function) {
    if (sema_.getExternalSource() == nullptr)
      return;
    llvm::SmallVector<clang::NamespaceDecl*> namespaces;
    sema_.getExternalSource()->ReadKnownNamespaces(namespaces);
    llvm::SmallVector<const clang::DeclContext*> scopes(namespaces.begin(), namespaces.end());
    scopes.push_back(sema_.Context.getTranslationUnitDecl());
    for (const clang::DeclContext* scope : scopes)
      for (const clang::NamedDecl* found : scope->lookup(function.getDeclName()))
        if (const clang::FunctionDecl* const other = found->getAsFunction();
            other != nullptr && other->isFromASTFile() && !is_marked_amp(*other))
          AddedVisibleDecl(scope, other);
  }

  void add(clang::FunctionDecl& function) {
    lent_.push_back(&function);
    set_side(function, is_lending_);
  }

  void lend(bool lends) {
    if (std::exchange(is_lending_, lends) != lends)
      for (clang::FunctionDecl* function : lent_)
        set_side(*function, lends);
  }

  void set_side(clang::FunctionDecl& function, bool has_host) {
    for (clang::FunctionDecl* declaration : function.redecls()) {
      const auto* const present = declaration->getAttr<clang::CUDAHostAttr>();
      if (has_host && present == nullptr)
        declaration->addAttr(host_);
      else if (!has_host && present != nullptr && present->isImplicit())
        declaration->dropAttr<clang::CUDAHostAttr>();
    }
    if (const clang::FunctionTemplateDecl* const pattern = function.getDescribedFunctionTemplate())
      for (clang::FunctionDecl* instance : pattern->specializations())
        set_side(*instance, has_host);
  }

  clang::CUDAHostAttr* host_;
  std::vector<clang::FunctionDecl*> lent_;
  llvm::DenseSet<name_key> host_names_;
  bool is_lending_ = false;
  llvm::SmallVector<bool> earlier_states_; ///< One for each instantiation that is under way.
};

} // namespace

std::unique_ptr<parser_hook> lend_kernel_functions(clang::Sema& sema) {
  return std::make_unique<lender>(sema);
}

} // namespace hcamp::compiler

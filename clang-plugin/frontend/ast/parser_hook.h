/// \file
/// Code that runs while Clang parses, to bend its host/device rules into the dialects' own.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

namespace hcamp::compiler {

class parser_hook : public clang::ASTMutationListener, public clang::TemplateInstantiationCallback {
public:
  using synthesis = clang::Sema::CodeSynthesisContext;

  /// Call before the first declaration is parsed. Sema owns the hook.
  static parser_hook& install(std::unique_ptr<parser_hook> hook);

  /// Call on each token as it is lexed. The parser is at least one token behind, and reads the
  /// bodies of a class's functions only after the class.
  virtual void follow_parser(const clang::Token& /*token*/) {}

  void atTemplateBegin(const clang::Sema& /*sema*/, const synthesis& /*work*/) override {}
  void atTemplateEnd(const clang::Sema& /*sema*/, const synthesis& /*work*/) override {}
  void initialize(const clang::Sema& /*sema*/) override {}
  void finalize(const clang::Sema& sema) override { sema.Context.setASTMutationListener(nullptr); }

protected:
  explicit parser_hook(clang::Sema& sema) : sema_(sema) {}

  clang::LangOptions& language() const {
    return const_cast<clang::LangOptions&>(sema_.getLangOpts());
  }

  clang::Sema& sema_;

private:
  std::unique_ptr<clang::ASTConsumer> listeners_;
};

} // namespace hcamp::compiler

/// \file
/// Keeps clang-tidy's checks out of system headers. They report nothing there, yet spend three
/// quarters of their time in them.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class scope_setter final : public clang::ASTConsumer {
public:
  void HandleTranslationUnit(clang::ASTContext& context) override {
    std::vector<clang::Decl*> own;
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
      if (const clang::SourceLocation place = declaration->getLocation();
          place.isValid() && !context.getSourceManager().isInSystemHeader(place))
        own.push_back(declaration);
    context.setTraversalScope(own);
  }
};

class own_code_only final : public clang::PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<scope_setter>();
  }
};

const clang::FrontendPluginRegistry::Add<own_code_only> registration("own-code-only", "");

} // namespace

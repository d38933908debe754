#include "frontend/ast/parser_hook.h"

#include <clang/Frontend/MultiplexConsumer.h>

namespace hcamp::compiler {
namespace {

/// Clang joins listeners only as those of consumers.
class listener_holder final : public clang::ASTConsumer {
public:
  explicit listener_holder(clang::ASTMutationListener* listener) : listener_(listener) {}

  clang::ASTMutationListener* GetASTMutationListener() override { return listener_; }

private:
  clang::ASTMutationListener* listener_;
};

} // namespace

parser_hook& parser_hook::install(std::unique_ptr<parser_hook> hook) {
  parser_hook& installed = *hook;
  clang::Sema& sema = installed.sema_;
  std::vector<std::unique_ptr<clang::ASTConsumer>> holders;
  holders.push_back(std::make_unique<listener_holder>(sema.Context.getASTMutationListener()));
  holders.push_back(std::make_unique<listener_holder>(&installed));
  installed.listeners_ = std::make_unique<clang::MultiplexConsumer>(std::move(holders));
  sema.Context.setASTMutationListener(installed.listeners_->GetASTMutationListener());
  sema.TemplateInstCallbacks.push_back(std::move(hook));
  return installed;
}

} // namespace hcamp::compiler

#include "frontend/rules/kernel_paths.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/evaluated_code.h"
#include "frontend/messages/diagnostics.h"

#include <deque>

namespace hcamp::compiler {

const kernel_paths::arrival_map& kernel_paths::arrivals() const {
  if (!arrivals_.empty())
    return arrivals_;
  std::deque<const clang::FunctionDecl*> frontier;
  const auto arrive = [&](const clang::FunctionDecl& function, arrival how) {
    if (arrivals_.try_emplace(function.getCanonicalDecl(), how).second)
      frontier.push_back(function.getCanonicalDecl());
  };
  for (const launch_site& kernel : kernels_) {
    arrive(kernel.entry(), {nullptr, kernel.location()});
    // After an error in a template, Clang may have left the entry without a body.
    if (const clang::CXXRecordDecl* const object = kernel.object_type()->getAsCXXRecordDecl();
        object != nullptr && object->isLambda())
      arrive(*object->getLambdaCallOperator(), {kernel.entry().getCanonicalDecl(), {}});
  }
  for (; !frontier.empty(); frontier.pop_front())
    for_each_callee(*frontier.front(),
                    [&](clang::FunctionDecl& callee, const evaluated_node& call) {
                      arrive(callee, {frontier.front(), call.place});
                    });
  return arrivals_;
}

bool kernel_paths::reaches(const clang::FunctionDecl& function) const {
  return arrivals().contains(function.getCanonicalDecl());
}

void kernel_paths::lead_back_from(const clang::FunctionDecl& function) const {
  if (!reaches(function))
    return;
  const clang::ASTContext& context = function.getASTContext();
  for (const clang::FunctionDecl* step = function.getCanonicalDecl(); step != nullptr;) {
    const arrival how = arrivals().lookup(step);
    if (how.caller == nullptr)
      report_note(context.getDiagnostics(), how.place, "in the kernel defined here");
    else if (!is_library(how.place, context.getSourceManager()))
      report_note(context.getDiagnostics(), how.place, "%0 is called here") << quoted_name(*step);
    step = how.caller;
  }
}

} // namespace hcamp::compiler

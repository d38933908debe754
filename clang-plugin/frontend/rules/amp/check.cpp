#include "frontend/rules/amp/check.h"

#include "frontend/ast/object_layout.h"
#include "frontend/rules/amp/calls.h"

#include <clang/Sema/Sema.h>

namespace hcamp::compiler {
namespace {

/// An instance counts once its body is needed: a class template may have members for kernels that
/// the host's instances of it never use.
bool is_users_function(const clang::FunctionDecl* function) {
  return !is_library(*function) && !function->isDependentContext() && !function->isInvalidDecl() &&
         !function->isDeleted() &&
         (function->doesThisDeclarationHaveABody() ||
          function->getTemplateInstantiationPattern(/*ForDefinition=*/false) == nullptr);
}

bool is_users_amp_function(const clang::FunctionDecl* function) {
  return is_marked_amp(*function) && is_users_function(function);
}

void check_destructor(const clang::CXXRecordDecl& record, referee& judge) {
  const clang::CXXDestructorDecl* const destructor = record.getDestructor();
  if (destructor == nullptr || !destructor->isUserProvided())
    return;
  for (const side needed : {side::amp, side::cpu})
    if (!runs_on(needed, *destructor) &&
        llvm::any_of(record.ctors(), [&](const clang::CXXConstructorDecl* constructor) {
          return constructor->isUserProvided() && runs_on(needed, *constructor) &&
                 (needed == side::cpu || is_marked_amp(*constructor));
        }))
      judge.refuse({.broken = rule::destructor_restriction,
                    .place = destructor->getLocation(),
                    .subject = quoted_name(record),
                    .detail = needed == side::amp ? "amp" : "cpu",
                    .edits = add_restriction(*destructor, "restrict(cpu, amp)")});
}

void check_elements(const clang::CXXRecordDecl& record, referee& judge) {
  const clang::ASTContext& context = record.getASTContext();
  const clang::QualType type = context.getRecordType(&record);
  if (!is_instance_of(type, annotation::array) && !is_instance_of(type, annotation::view))
    return;
  const auto& instance = llvm::cast<clang::ClassTemplateSpecializationDecl>(record);
  if (is_library(instance.getPointOfInstantiation(), context.getSourceManager()) ||
      !instance.getQualifiedNameAsString().starts_with("Concurrency::"))
    return;
  if (std::optional<violation> found =
          find_type_fault(instance.getTemplateArgs()[0].getAsType(), type_use::element, context)) {
    found->place = instance.getPointOfInstantiation();
    found->subject = quoted_name(type, context);
    judge.refuse(*found);
  }
}

/// Programs mark kernel lambdas restrict(cpu, amp) and use barriers in them all the same.
bool is_kernel_lambda(const clang::FunctionDecl* function, llvm::ArrayRef<launch_site> kernels) {
  return clang::isLambdaCallOperator(function) &&
         llvm::any_of(kernels, [&](const launch_site& kernel) {
           return kernel.object_type()->getAsCXXRecordDecl() == function->getDeclContext();
         });
}

/// Visual C++ made a restrict(cpu, amp) template's instance only for the side that called it.
bool serves_only_its_callers(const clang::FunctionDecl& function) {
  return function.getLangOpts().MSVCCompat && function.isTemplateInstantiation() &&
         runs_on(side::cpu, function);
}

void check_host_side(clang::Sema& sema, const survey& code, llvm::ArrayRef<launch_site> kernels,
                     referee& judge) {
  for (const clang::CXXRecordDecl* record : code.classes) {
    if (record->isDependentContext())
      continue;
    if (is_library(*record))
      check_elements(*record, judge);
    else
      check_destructor(*record, judge);
  }
  for (const clang::FunctionDecl* function : code.functions)
    // Code that is amp by default may well be for kernels alone.
    if (is_users_function(function) && runs_on(side::cpu, *function) &&
        is_marked_amp(*function) == is_amp_function(*function) &&
        !is_kernel_lambda(function, kernels))
      check_calls({*function, judge}, sema, side::cpu);
}

/// The lambdas in kernel objects, whose captures the host pass has judged.
llvm::DenseSet<const clang::DeclContext*> closures_of(llvm::ArrayRef<launch_site> kernels,
                                                      const clang::ASTContext& context) {
  llvm::DenseSet<const clang::DeclContext*> closures;
  for (const launch_site& kernel : kernels)
    if (kernel.has_sound_object())
      for (const object_part& part : lay_out(kernel.object_type(), context).parts)
        closures.insert(part.closure);
  return closures;
}

void check_amp_side(clang::Sema& sema, const survey& code, const kernel_paths& paths,
                    referee& judge) {
  const llvm::ArrayRef<launch_site> kernels = paths.kernels();
  for (const launch_site& kernel : kernels)
    check_kernel_restriction(kernel, judge);
  const auto kernel_closures = closures_of(kernels, code.context);
  for (const clang::FunctionDecl* function : code.functions) {
    if (!is_users_amp_function(function) ||
        ((has_annotation(*function, annotation::inferred) || serves_only_its_callers(*function)) &&
         !paths.reaches(*function)))
      continue;
    const function_check check{*function, judge};
    // A declaration would repeat the faults of its definition.
    if (!function->doesThisDeclarationHaveABody() && function->hasBody())
      continue;
    check_declarator(check);
    if (clang::isLambdaCallOperator(function))
      check_lambda_captures(check, kernel_closures.contains(function->getDeclContext()));
    check_body(check);
    check_calls(check, sema, side::amp);
    // The checker finds these as they happen, and says which threads part ways.
    if (!judge.settings().checks_kernels)
      check_barriers(check);
  }
}

} // namespace

void check_amp_rules(side pass, clang::Sema& sema, const survey& code,
                     std::vector<launch_site> kernels, const options& settings, message_log& log) {
  if (sema.getDiagnostics().hasFatalErrorOccurred())
    return;
  // Errors that are reworded would count twice.
  sema.getDiagnostics().setErrorLimit(0);
  const kernel_paths paths(std::move(kernels));
  referee judge(sema.getDiagnostics(), settings, &paths);
  reword_refused_calls(log, code, paths, judge);
  if (pass == side::cpu)
    check_host_side(sema, code, paths.kernels(), judge);
  else
    check_amp_side(sema, code, paths, judge);
  log.drop_errors_that_rules_repeat();
}

bool has_amp_code(const survey& code) {
  return llvm::any_of(code.functions, is_users_amp_function);
}

} // namespace hcamp::compiler

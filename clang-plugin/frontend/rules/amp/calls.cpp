#include "frontend/rules/amp/calls.h"

#include "frontend/ast/evaluated_code.h"
#include "frontend/ast/overloads.h"
#include "frontend/messages/mistakes.h"

#include <clang/Lex/Lexer.h>

namespace hcamp::compiler {
namespace {

/// A library's function cannot be marked, so the cure is another.
std::vector<remark> library_cure(side caller, llvm::StringRef name, clang::SourceLocation place) {
  if (caller == side::cpu)
    return {};
  return {{place, remedy_for_library_call(name, /*is_amp=*/true)}};
}

violation wrong_side_call(side caller, const clang::FunctionDecl& callee,
                          clang::SourceLocation place) {
  return {.broken = caller == side::amp ? rule::host_call : rule::amp_call,
          .place = place,
          .subject = quoted_name(callee),
          .remarks = is_library(callee) ? library_cure(caller, callee.getNameAsString(), place)
                                        : std::vector<remark>{},
          .cure_place = callee.getLocation(),
          .has_cure = !is_library(callee) && !callee.isImplicit(),
          .edits = add_restriction(callee, "restrict(cpu, amp)")};
}

violation unmarked_kernel(const clang::FunctionDecl& kernel) {
  return {.broken = rule::kernel_restriction,
          .place = kernel.getLocation(),
          .edits = add_restriction(kernel, "restrict(amp)"),
          .edits_are_safe = true};
}

/// The innermost function around the place. Of a template, an instance that a kernel reaches.
const clang::FunctionDecl* function_around(clang::SourceLocation place, const survey& code,
                                           const kernel_paths& paths) {
  const clang::FunctionDecl* best = nullptr;
  for (const clang::FunctionDecl* function : code.functions) {
    const clang::SourceManager& sources = function->getASTContext().getSourceManager();
    const clang::FunctionDecl* const pattern = function->getTemplateInstantiationPattern();
    const clang::SourceRange range = (pattern != nullptr ? pattern : function)->getSourceRange();
    if (!is_marked_amp(*function) || range.isInvalid() ||
        !sources.isPointWithin(place, range.getBegin(), range.getEnd()))
      continue;
    if (best == nullptr ||
        (best->getLocation() == function->getLocation()
             ? !paths.reaches(*best)
             : sources.isBeforeInTranslationUnit(best->getLocation(), function->getLocation())))
      best = function;
  }
  return best;
}

const clang::FunctionDecl* function_at(clang::SourceLocation place, const survey& code) {
  const auto found = llvm::find_if(code.functions, [&](const clang::FunctionDecl* function) {
    return function->getLocation() == place ||
           (clang::isLambdaCallOperator(function) &&
            llvm::cast<clang::CXXMethodDecl>(function)->getParent()->getLocation() == place);
  });
  return found != code.functions.end() ? *found : nullptr;
}

/// A function that the survey lacks is the standard library's, or an implicit member.
violation call_of_unlisted(const refused_call& call, const clang::ASTContext& context) {
  llvm::SmallString<32> buffer;
  const clang::SourceManager& sources = context.getSourceManager();
  const clang::SourceLocation spelled = sources.getSpellingLoc(call.callee_place);
  llvm::StringRef name = clang::Lexer::getSpelling(spelled, buffer, sources, context.getLangOpts());
  if (name == "operator") {
    const llvm::StringRef code = sources.getCharacterData(spelled);
    name = code.take_front(code.find('(', name.size() + 1)).rtrim();
  }
  const bool is_implicit = !is_library(call.callee_place, sources);
  return {.broken = call.caller == side::amp ? rule::host_call : rule::amp_call,
          .place = call.place,
          .subject = (is_implicit ? "an implicit member of '" : "'") + name.str() + "'",
          .remarks = is_implicit ? std::vector<remark>{{call.callee_place,
                                                        "it has only the restrictions that those "
                                                        "of all bases and members share"}}
                                 : library_cure(call.caller, name, call.place),
          .has_cure = false};
}

/// The default arguments of a local class have the restriction of the function around it.
bool is_default_in_amp_code(const evaluated_node& call, const clang::FunctionDecl& caller) {
  const auto* const around =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(caller.getParentFunctionOrMethod());
  return call.is_default_argument && around != nullptr && is_amp_only(*around) &&
         caller.getASTContext().getSourceManager().isPointWithin(
             call.code.getBeginLoc(), around->getBeginLoc(), around->getEndLoc());
}

} // namespace

std::vector<clang::FixItHint> add_restriction(const clang::FunctionDecl& function,
                                              llvm::StringRef restriction) {
  const clang::ASTContext& context = function.getASTContext();
  const clang::FunctionTypeLoc type = function.getFunctionTypeLoc();
  if (!type || type.getRParenLoc().isInvalid() || type.getRParenLoc().isMacroID() ||
      is_library(function) || function.getMostRecentDecl()->getPreviousDecl() != nullptr)
    return {};
  for (clang::SourceLocation last = type.getRParenLoc();;) {
    const std::optional<clang::Token> next =
        clang::Lexer::findNextToken(last, context.getSourceManager(), context.getLangOpts());
    if (!next)
      return {};
    const llvm::StringRef word =
        next->is(clang::tok::raw_identifier) ? next->getRawIdentifier() : "";
    if (word == "const" || word == "mutable" || next->isOneOf(clang::tok::amp, clang::tok::ampamp))
      last = next->getLocation();
    else if (!word.empty() && word != "noexcept")
      return {};
    else
      return {clang::FixItHint::CreateInsertion(
          clang::Lexer::getLocForEndOfToken(last, 0, context.getSourceManager(),
                                            context.getLangOpts()),
          (" " + restriction).str())};
  }
}

void check_calls(const function_check& check, clang::Sema& sema, side own) {
  for_each_callee(check.function, [&](clang::FunctionDecl& callee, const evaluated_node& call) {
    if (!runs_on(own, callee))
      return check.refuse(wrong_side_call(own, callee, call.place));
    if (own == side::amp && call.is_default_argument && !runs_on(side::cpu, callee) &&
        !is_library(callee) && !callee.getParentFunctionOrMethod())
      return check.refuse({.broken = rule::default_argument,
                           .place = call.place,
                           .subject = quoted_name(callee),
                           .cure_place = callee.getLocation()});
    if (own == side::cpu && is_default_in_amp_code(call, check.function))
      if (const clang::FunctionDecl* const meant = amp_overload_of(callee, sema))
        return check.refuse(wrong_side_call(own, *meant, call.place));
    const clang::FunctionDecl* const twin =
        own == side::cpu && is_marked_amp(check.function) && !is_library(callee)
            ? amp_overload_of(callee, sema)
            : nullptr;
    if (twin != nullptr && !twin->getReturnType()->isUndeducedType() &&
        !check.context().hasSameType(twin->getReturnType(), callee.getReturnType()))
      check.refuse({.broken = rule::result_type,
                    .place = call.place,
                    .subject = quoted_name(callee),
                    .cure_place = twin->getLocation()});
  });
}

void check_kernel_restriction(const launch_site& kernel, referee& judge) {
  for_each_callee(kernel.entry(), [&](const clang::FunctionDecl& callee, const evaluated_node&) {
    if (!runs_on(side::amp, callee))
      judge.refuse(unmarked_kernel(callee));
  });
}

void reword_refused_calls(message_log& log, const survey& code, const kernel_paths& paths,
                          referee& judge) {
  for (const refused_call& call : log.take_refused_calls()) {
    const clang::FunctionDecl* const callee = function_at(call.callee_place, code);
    const clang::FunctionDecl* const caller = function_around(call.place, code, paths);
    violation found = callee != nullptr ? wrong_side_call(call.caller, *callee, call.place)
                                        : call_of_unlisted(call, code.context);
    if (callee != nullptr && caller != nullptr && launch_site::is_entry(*caller))
      found = unmarked_kernel(*callee);
    else if (caller != nullptr && !is_library(*caller))
      found.within = caller;
    else
      llvm::append_range(found.remarks, call.instantiations);
    judge.refuse(found);
  }
}

} // namespace hcamp::compiler

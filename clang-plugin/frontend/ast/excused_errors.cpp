#include "frontend/ast/excused_errors.h"

#include "frontend/ast/declarations.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Lexer.h>

namespace hcamp::compiler {
namespace {

using severity = clang::DiagnosticsEngine::Level;

/// An annotation, so that a precompiled header keeps it. The error's text follows.
constexpr llvm::StringLiteral faulty_body = "hcamp.faulty:";

/// Leaves out the errors that every compiler gave, and those that C++ AMP's rules may reword.
bool could_be_new(unsigned id, const clang::LangOptions& language) {
  using namespace clang::diag;
  const bool may_be_reworded =
      language.CUDA && !language.HIPStdPar &&
      llvm::is_contained({err_ovl_no_viable_function_in_call, err_ovl_no_viable_object_call,
                          err_ovl_no_viable_function_in_init},
                         id);
  return id > DIAG_START_SEMA && id < DIAG_START_ANALYSIS &&
         !clang::DiagnosticIDs::isBuiltinWarningOrExtension(id) &&
         !llvm::is_contained({err_undeclared_var_use, err_undeclared_var_use_suggest,
                              err_undeclared_use, err_undeclared_use_suggest, err_unknown_typename,
                              err_unknown_typename_suggest, err_ref_bad_target,
                              err_cuda_device_exceptions, err_cuda_vla},
                             id) &&
         !may_be_reworded;
}

class error_filter final : public parser_hook, public clang::DiagnosticConsumer {
public:
  explicit error_filter(clang::Sema& sema)
      : parser_hook(sema), engine_(sema.getDiagnostics()), next_(*engine_.getClient()),
        owned_next_(engine_.takeClient()) {
    engine_.setClient(this, /*ShouldOwnClient=*/false);
  }

  void finalize(const clang::Sema& sema) override {
    parser_hook::finalize(sema);
    if (engine_.getClient() == this)
      engine_.setClient(&next_, /*ShouldOwnClient=*/owned_next_.release() != nullptr);
  }

  void HandleDiagnostic(severity level, const clang::Diagnostic& message) override {
    const bool is_error = level >= severity::Error;
    if (is_error && (sema_.CurContext == refused_ || constructs_tile_variable(message)))
      take_back_error(/*keeps_notes=*/false);
    else if (clang::FunctionDecl* const member = is_error ? member_in_template() : nullptr;
             member != nullptr && could_be_new(message.getID(), language()))
      put_off(message, *member);
    else
      next_.HandleDiagnostic(level, message);
  }

  void atTemplateBegin(const clang::Sema& /*sema*/, const synthesis& work) override {
    const auto* const instance = work.Kind == synthesis::TemplateInstantiation
                                     ? llvm::dyn_cast<clang::FunctionDecl>(work.Entity)
                                     : nullptr;
    const clang::FunctionDecl* const pattern =
        instance != nullptr ? instance->getTemplateInstantiationPattern() : nullptr;
    if (pattern == nullptr)
      return;
    for (const auto* const note : pattern->specific_attrs<clang::AnnotateAttr>())
      if (llvm::StringRef text = note->getAnnotation(); text.consume_front(faulty_body)) {
        sema_.Diag(note->getLocation(), engine_.getCustomDiagID(severity::Error, "%0")) << text;
        refused_ = instance;
      }
  }

private:
  bool constructs_tile_variable(const clang::Diagnostic& message) const {
    using namespace clang::diag;
    if (!llvm::is_contained(
            {err_ovl_no_viable_function_in_init, err_ovl_ambiguous_init, err_ovl_deleted_init},
            message.getID()) ||
        llvm::none_of(sema_.CurContext->decls(), [&](const clang::Decl* local) {
          return local->getLocation() == message.getLocation() &&
                 has_annotation(*local, annotation::tile_static);
        }))
      return false;
    const clang::SourceManager& sources = sema_.getSourceManager();
    const std::optional<clang::Token> next = clang::Lexer::findNextToken(
        sources.getSpellingLoc(message.getLocation()), sources, language());
    return next && !next->isOneOf(clang::tok::l_paren, clang::tok::l_brace, clang::tok::equal);
  }

  /// The member of a class template whose body the parser is in, if it may never be used.
  clang::FunctionDecl* member_in_template() const {
    if (sema_.inTemplateInstantiation() || language().DelayedTemplateParsing)
      return nullptr;
    clang::DeclContext* outermost = nullptr;
    for (clang::DeclContext* scope = sema_.CurContext; scope != nullptr; scope = scope->getParent())
      if (scope->isFunctionOrMethod())
        outermost = scope;
    auto* const member = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(outermost);
    return member != nullptr && member->getParent()->isDependentContext() &&
                   !member->getParent()->isLambda()
               ? member
               : nullptr;
  }

  void put_off(const clang::Diagnostic& message, clang::FunctionDecl& member) {
    llvm::SmallString<128> text;
    message.FormatDiagnostic(text);
    member.addAttr(clang::AnnotateAttr::CreateImplicit(sema_.Context, (faulty_body + text).str(),
                                                       nullptr, 0, message.getLocation()));
    const bool warns = !engine_.getIgnoreAllWarnings() && !is_library(member);
    text += "; this is an error if the member is used";
    if (warns)
      next_.HandleDiagnostic(severity::Warning, clang::Diagnostic(&engine_, text));
    take_back_error(/*keeps_notes=*/warns);
  }

  void take_back_error(bool keeps_notes) {
    if (engine_.getNumErrors() == 1) {
      const unsigned warnings = engine_.getNumWarnings();
      engine_.Reset(/*soft=*/true);
      engine_.setNumWarnings(warnings);
    }
    engine_.setLastDiagnosticIgnored(!keeps_notes);
  }

  clang::DiagnosticsEngine& engine_;
  clang::DiagnosticConsumer& next_;
  std::unique_ptr<clang::DiagnosticConsumer> owned_next_;
  const clang::DeclContext* refused_ = nullptr; ///< Its further errors follow from the first.
};

} // namespace

std::unique_ptr<parser_hook> excuse_errors(clang::Sema& sema) {
  return std::make_unique<error_filter>(sema);
}

} // namespace hcamp::compiler

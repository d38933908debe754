#include "frontend/token_hook.h"

#include "frontend/ast/declarations.h"
#include "frontend/ast/excused_errors.h"
#include "frontend/instrumentation.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/msvc/mode.h"
#include "frontend/overloading/outside_functions.h"
#include "frontend/overloading/placement_new.h"
#include "frontend/overloading/unmarked_code.h"
#include "frontend/precompiled/attachments.h"
#include "frontend/precompiled/fit.h"
#include "frontend/precompiled/header_tokens.h"
#include "frontend/precompiled/sources.h"
#include "frontend/syntax/libc_index.h"
#include "frontend/syntax/nested_swizzles.h"
#include "frontend/syntax/property_operands.h"
#include "frontend/syntax/restrictions.h"
#include "frontend/syntax/short_vector_name.h"
#include "frontend/syntax/std_array.h"
#include "frontend/unmarked/lending.h"
#include "frontend/unmarked/single_marks.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Sema/Sema.h>

namespace hcamp::compiler {
namespace {

/// What `#pragma clang optimize` and `#pragma clang section` set. They act as soon as they are
/// lexed, so they must be replayed when the parser reaches their place.
class eager_pragmas {
public:
  explicit eager_pragmas(clang::Sema& sema) : optimize_off_(sema.OptimizeOffPragmaLocation) {
    for (const auto member : members)
      sections_.push_back(sema.*member);
  }

  bool is_in_force(const clang::Sema& sema) const {
    return optimize_off_ == sema.OptimizeOffPragmaLocation &&
           llvm::all_of(llvm::zip(members, sections_), [&](const auto& pair) {
             const auto& [member, saved] = pair;
             return (sema.*member).Valid == saved.Valid &&
                    (sema.*member).PragmaLocation == saved.PragmaLocation;
           });
  }

  void apply(clang::Sema& sema) const {
    sema.OptimizeOffPragmaLocation = optimize_off_;
    for (const auto& [member, saved] : llvm::zip(members, sections_))
      sema.*member = saved;
  }

private:
  static constexpr std::array members = {
      &clang::Sema::PragmaClangBSSSection, &clang::Sema::PragmaClangDataSection,
      &clang::Sema::PragmaClangRodataSection, &clang::Sema::PragmaClangRelroSection,
      &clang::Sema::PragmaClangTextSection};

  clang::SourceLocation optimize_off_;
  std::vector<clang::Sema::PragmaClangSection> sections_;
};

/// The kernel pass would take `_mm_getcsr` and its kin, which headers declare for the host, for
/// restrict(amp) functions.
void forget_library_builtins(clang::Preprocessor& preprocessor) {
  for (const clang::Builtin::Info& builtin : preprocessor.getTargetInfo().getTargetBuiltins())
    if (!builtin.Name.starts_with("__builtin"))
      preprocessor.getIdentifierInfo(builtin.Name)->clearBuiltinID();
}

/// Clang would take a static lambda without captures for a variable of the host's.
void open_to_kernels(const clang::IdentifierInfo& name, clang::Sema& sema) {
  const auto found = sema.IdResolver.begin(&name);
  auto* const variable =
      found != sema.IdResolver.end() ? llvm::dyn_cast<clang::VarDecl>(*found) : nullptr;
  if (variable != nullptr && variable->hasGlobalStorage() && is_stateless(*variable) &&
      !variable->hasAttr<clang::CUDADeviceAttr>())
    variable->addAttr(clang::CUDADeviceAttr::CreateImplicit(sema.Context));
}

class token_watcher {
public:
  token_watcher(clang::CompilerInstance& compiler, const options& settings, token_listener listener)
      : compiler_(&compiler), settings_(&settings), listener_(std::move(listener)) {}

  void operator()(const clang::Token& token) {
    if (!has_started_) {
      has_started_ = true;
      // The watcher is handed the parser's own token, so the first one can be replaced too.
      rewrite_file(const_cast<clang::Token&>(token));
    } else if (!is_lexing_) {
      if (const auto due = pragmas_.find(token.getLocation()); due != pragmas_.end())
        due->second.apply(compiler_->getSema());
      if (settings_->is_amp && compiler_->getLangOpts().CUDAIsDevice &&
          token.is(clang::tok::identifier))
        open_to_kernels(*token.getIdentifierInfo(), compiler_->getSema());
      for (parser_hook* hook : hooks_)
        hook->follow_parser(token);
    }
  }

private:
  void install_hooks() {
    clang::Sema& sema = compiler_->getSema();
    const auto add = [&](auto hook) { hooks_.push_back(&parser_hook::install(std::move(hook))); };
    add(keep_unmarked_meaning(sema, *settings_));
    add(choose_sides_outside_functions(sema, tokens_, *settings_));
    if (settings_->is_amp) {
      add(allow_placement_new(sema, tokens_));
    } else {
      add(spread_single_marks(sema, tokens_));
      add(lend_kernel_functions(sema));
    }
  }

  token_list lex_file(const clang::Token& first) {
    clang::Sema& sema = compiler_->getSema();
    const eager_pragmas at_start(sema);
    eager_pragmas latest = at_start;
    is_lexing_ = true;
    token_list tokens = {first};
    while (tokens.back().isNot(clang::tok::eof)) {
      compiler_->getPreprocessor().Lex(tokens.emplace_back());
      if (!latest.is_in_force(sema)) {
        latest = eager_pragmas(sema);
        pragmas_.try_emplace(tokens.back().getLocation(), latest);
      }
    }
    is_lexing_ = false;
    at_start.apply(sema);
    return tokens;
  }

  void rewrite_file(clang::Token& first) {
    clang::Preprocessor& preprocessor = compiler_->getPreprocessor();
    clang::LangOptions& language = compiler_->getLangOpts();
    // Lexing loads precompiled functions, whose code must wait until the rules are on again.
    clang::ExternalASTSource* const header = compiler_->getASTContext().getExternalSource();
    if (header != nullptr)
      header->StartTranslationUnit(nullptr);
    // With the host/device rules on, the lexer would take `<<<` for one token.
    language.CUDA = false;
    tokens_ = lex_file(first);
    if (precompiled::is_being_made(*compiler_))
      start_precompiling();
    bool uses_dialect = false;
    precompiled::with_header_tokens(tokens_, compiler_->getSema(),
                                    [&] { uses_dialect = rewrite_tokens(); });
    if (language.CPlusPlus)
      parser_hook::install(excuse_errors(compiler_->getSema()));
    if (uses_dialect)
      turn_on_sides();
    if (header != nullptr)
      header->StartTranslationUnit(&compiler_->getASTConsumer());
    if (uses_dialect)
      listener_(tokens_);
    first = tokens_.front();
    if (tokens_.size() > 1)
      preprocessor.EnterTokenStream(llvm::ArrayRef(tokens_).drop_front(),
                                    /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

  void start_precompiling() const {
    if (precompiled::is_in_use(*compiler_))
      report(compiler_->getDiagnostics(), clang::DiagnosticIDs::Fatal, {},
             "a precompiled header cannot build on another; include the other's source in it");
    precompiled::record_circumstances(*compiler_);
    precompiled::keep_tokens(tokens_, compiler_->getPreprocessor());
  }

  /// Gives whether the file uses the dialect.
  bool rewrite_tokens() {
    clang::Preprocessor& preprocessor = compiler_->getPreprocessor();
    rewrite_visual_cpp(tokens_, preprocessor);
    if (!compiler_->getLangOpts().CPlusPlus ||
        !(rewrite_restrictions(tokens_, preprocessor, *settings_) ||
          precompiled::is_being_made(*compiler_) || precompiled::is_in_use(*compiler_)))
      return false;
    prefer_dialect_array(tokens_, preprocessor);
    hide_libc_index(tokens_, preprocessor);
    rename_short_vector(tokens_, preprocessor);
    join_nested_swizzles(tokens_, preprocessor);
    read_property_operands(tokens_, preprocessor);
    return true;
  }

  void turn_on_sides() {
    clang::LangOptions& language = compiler_->getLangOpts();
    if (language.CUDAIsDevice)
      forget_library_builtins(compiler_->getPreprocessor());
    language.CUDA = true;
    // Lets hc's kernels call unannotated functions; our own checks then judge each call. C++ AMP's
    // must not even see them, or one would win over a restrict(amp) overload that fits less well.
    language.HIPStdPar = !settings_->is_amp;
    // A restrict(cpu, amp) function then never prefers the other pass's overload.
    language.GPUExcludeWrongSideOverloads = true;
    language.CUDAHostDeviceConstexpr = settings_->is_amp;
    // hc may define them, though no kernel can call one.
    language.CUDAAllowVariadicFunctions = !settings_->is_amp;
    install_hooks();
  }

  clang::CompilerInstance* compiler_;
  const options* settings_;
  token_listener listener_;
  std::vector<parser_hook*> hooks_;
  bool has_started_ = false;
  bool is_lexing_ = false;
  token_list tokens_;
  llvm::DenseMap<clang::SourceLocation, eager_pragmas> pragmas_; ///< By the token that follows.
};

/// Keeps "when compiling for host" out of Clang's count of errors.
class mode_reset final : public clang::PPCallbacks {
public:
  explicit mode_reset(clang::LangOptions& language) : language_(language) {}

  void EndOfMainFile() override { language_.CUDA = false; }

private:
  clang::LangOptions& language_;
};

/// Acts when a precompiled header is loaded, and nothing of the file is lexed yet.
class header_arrival final : public clang::PPCallbacks {
public:
  explicit header_arrival(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  void FileChanged(clang::SourceLocation /*place*/, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    if (!std::exchange(has_acted_, true) && precompiled::check_circumstances(compiler_))
      resume_visual_cpp(compiler_.getPreprocessor());
  }

private:
  clang::CompilerInstance& compiler_;
  bool has_acted_ = false;
};

void watch_tokens(clang::CompilerInstance& compiler, const options& settings,
                  token_listener listener) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  watch_parsers_tokens(preprocessor, token_watcher(compiler, settings, std::move(listener)));
  if (precompiled::is_being_made(compiler))
    precompiled::embed_remapped_files(preprocessor);
  if (!precompiled::is_in_use(compiler))
    return precompiled::keep_cmake_header_users(preprocessor);
  // Otherwise a header would outlast an update of hcamp or of the standard library.
  compiler.getHeaderSearchOpts().ModulesValidateSystemHeaders = true;
  preprocessor.addPPCallbacks(std::make_unique<header_arrival>(compiler));
}

} // namespace

void reset_dialect_options(clang::LangOptions& language) {
  // Clang's code generator sets up its host/device support only if this is on from the start.
  language.CUDA = language.CUDAHostDeviceConstexpr = true;
  language.HIPStdPar = language.GPUExcludeWrongSideOverloads = false;
  language.CUDAAllowVariadicFunctions = false;
}

void install_dialect_syntax(clang::CompilerInstance& compiler, const options& settings,
                            token_listener listener) {
  reset_dialect_options(compiler.getLangOpts());
  compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError, "cuda-compat",
                                                clang::diag::Severity::Ignored);
  watch_tokens(compiler, settings, std::move(listener));
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<mode_reset>(compiler.getLangOpts()));
}

void install_visual_c_syntax(clang::CompilerInstance& compiler) {
  static const options none;
  watch_tokens(compiler, none, nullptr);
}

bool finish_dialect_syntax(clang::CompilerInstance& compiler) {
  // The parser removes its pragma handlers by the options that it added them by.
  compiler.getLangOpts().CUDA = true;
  return compiler.getLangOpts().GPUExcludeWrongSideOverloads;
}

} // namespace hcamp::compiler

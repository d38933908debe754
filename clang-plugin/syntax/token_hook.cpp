#include "syntax/token_hook.h"

#include "syntax/libc_index.h"
#include "syntax/restrictions.h"

#include <clang/Frontend/CompilerInstance.h>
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

class token_watcher {
public:
  explicit token_watcher(clang::CompilerInstance& compiler) : compiler_(&compiler) {}

  void operator()(const clang::Token& token) {
    if (!has_started_) {
      has_started_ = true;
      // The watcher is handed the parser's own token, so the first one can be replaced too.
      rewrite_file(const_cast<clang::Token&>(token));
    } else if (!is_lexing_ && !pragmas_.empty()) {
      if (const auto due = pragmas_.find(token.getLocation()); due != pragmas_.end())
        due->second.apply(compiler_->getSema());
    }
  }

private:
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
    // With the host/device rules on, the lexer would take `<<<` for one token.
    language.CUDA = false;
    if (first.is(clang::tok::eof))
      return;
    tokens_ = lex_file(first);
    if (rewrite_restrictions(tokens_, preprocessor)) {
      hide_libc_index(tokens_, preprocessor);
      language.CUDA = true;
      // Lets a kernel call unannotated functions. Our own checks then judge each call.
      language.HIPStdPar = true;
      // A restrict(cpu, amp) function then never prefers the other pass's overload.
      language.GPUExcludeWrongSideOverloads = true;
      // As functions of both sides, they would hide a virtual function and not override it.
      language.CUDAHostDeviceConstexpr = false;
    }
    first = tokens_.front();
    preprocessor.EnterTokenStream(llvm::ArrayRef(tokens_).drop_front(),
                                  /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

  clang::CompilerInstance* compiler_;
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

} // namespace

void install_dialect_syntax(clang::CompilerInstance& compiler) {
  // Clang's code generator sets up its host/device support only if this is on from the start.
  compiler.getLangOpts().CUDA = true;
  compiler.getDiagnostics().setSeverityForGroup(clang::diag::Flavor::WarningOrError, "cuda-compat",
                                                clang::diag::Severity::Ignored);
  compiler.getPreprocessor().setTokenWatcher(token_watcher(compiler));
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<mode_reset>(compiler.getLangOpts()));
}

bool finish_dialect_syntax(clang::CompilerInstance& compiler) {
  // The parser removes its pragma handlers by the options that it added them by.
  compiler.getLangOpts().CUDA = true;
  return compiler.getLangOpts().HIPStdPar;
}

} // namespace hcamp::compiler

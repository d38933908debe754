/// \file
/// `#pragma hcamp_ignore_user_macros` lets a header survive `#define N 256` and its like. Until the
/// header ends, the program's macros stay defined but do not expand, in it and in what it includes.

#include "frontend/ast/declarations.h"

#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace hcamp::compiler {
namespace {

/// Libraries read their options from names such as _GLIBCXX_DEBUG and TBB_USE_ASSERT.
bool is_named_like_option(llvm::StringRef name) {
  return name.starts_with('_') || (name.contains('_') && llvm::none_of(name, llvm::isLower));
}

class macro_shield final : public clang::PPCallbacks {
public:
  explicit macro_shield(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void raise() {
    if (open_files_ > 0)
      return;
    open_files_ = 1;
    for (const auto& [name, state] : preprocessor_.macros())
      if (clang::MacroInfo* const macro = preprocessor_.getMacroInfo(name);
          macro != nullptr && !is_named_like_option(name->getName()) && is_users_alone(*name)) {
        macro->DisableMacro();
        ignored_.insert(macro);
      }
  }

  void FileChanged(clang::SourceLocation /*place*/, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    if (open_files_ == 0)
      return;
    open_files_ += int{reason == EnterFile} - int{reason == ExitFile};
    if (open_files_ == 0)
      for (clang::MacroInfo* macro : std::exchange(ignored_, {}))
        macro->EnableMacro();
  }

  void Ifdef(clang::SourceLocation /*place*/, const clang::Token& /*name*/,
             const clang::MacroDefinition& macro) override {
    admit(macro);
  }
  void Ifndef(clang::SourceLocation /*place*/, const clang::Token& /*name*/,
              const clang::MacroDefinition& macro) override {
    admit(macro);
  }
  void Defined(const clang::Token& /*name*/, const clang::MacroDefinition& macro,
               clang::SourceRange /*range*/) override {
    admit(macro);
  }

private:
  /// A library still needs a macro of its own that the program has redefined, such as `assert`.
  bool is_users_alone(const clang::IdentifierInfo& name) const {
    for (const clang::MacroDirective* directive =
             preprocessor_.getLocalMacroDirectiveHistory(&name);
         directive != nullptr; directive = directive->getPrevious())
      if (directive->isDefined() && is_library(directive->getMacroInfo()->getDefinitionLoc(),
                                               preprocessor_.getSourceManager()))
        return false;
    return true;
  }

  /// A header that asks whether a macro is defined counts on the program's definition.
  void admit(const clang::MacroDefinition& macro) {
    if (macro && ignored_.erase(macro.getMacroInfo()))
      macro.getMacroInfo()->EnableMacro();
  }

  clang::Preprocessor& preprocessor_;
  llvm::DenseSet<clang::MacroInfo*> ignored_;
  int open_files_ = 0;
};

class shield_pragma final : public clang::PragmaHandler {
public:
  shield_pragma() : PragmaHandler("hcamp_ignore_user_macros") {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer /*introducer*/,
                    clang::Token& /*first*/) override {
    if (shield_ == nullptr) {
      auto shield = std::make_unique<macro_shield>(preprocessor);
      shield_ = shield.get();
      preprocessor.addPPCallbacks(std::move(shield));
    }
    shield_->raise();
  }

private:
  macro_shield* shield_ = nullptr;
};

const clang::PragmaHandlerRegistry::Add<shield_pragma>
    shield_registration("hcamp_ignore_user_macros", "protects hcamp's headers");

} // namespace
} // namespace hcamp::compiler

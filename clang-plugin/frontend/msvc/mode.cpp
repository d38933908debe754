#include "frontend/msvc/mode.h"

#include "frontend/msvc/includes.h"
#include "frontend/msvc/linux_code.h"
#include "frontend/msvc/long_type.h"
#include "frontend/msvc/rewrites.h"

#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace hcamp::compiler {
namespace msvc {
namespace {

/// Of the macro that holds another's meaning on the other side, as a precompiled header can too.
constexpr llvm::StringLiteral other_meaning_prefix = "__hcamp_library_";

/// Gives macros one meaning in a program's own code, and another or none in Linux's libraries.
class macro_switch final : public clang::PPCallbacks {
public:
  explicit macro_switch(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  /// The macro's present meaning is the program's.
  void add(llvm::StringRef name) {
    others_.emplace_back(preprocessor_.getIdentifierInfo(name),
                         preprocessor_.getIdentifierInfo((other_meaning_prefix + name).str()));
  }

  void FileChanged(clang::SourceLocation place, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    move_to(place);
  }

  void move_to(clang::SourceLocation place) {
    const bool is_library = is_in_linux_library(place, preprocessor_.getSourceManager());
    if (std::exchange(is_in_library_, is_library) == is_library)
      return;
    for (const auto& [name, other] : others_) {
      clang::MacroInfo* const next = preprocessor_.getMacroInfo(other);
      define(other, preprocessor_.getMacroInfo(name), place);
      define(name, next, place);
    }
  }

private:
  void define(clang::IdentifierInfo* name, clang::MacroInfo* meaning, clang::SourceLocation place) {
    // A precompiled header keeps only one of the names that share a definition.
    if (meaning != nullptr)
      preprocessor_.appendDefMacroDirective(
          name, new (preprocessor_.getPreprocessorAllocator()) clang::MacroInfo(*meaning), place);
    else if (name->hasMacroDefinition())
      preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                   clang::UndefMacroDirective(place));
  }

  clang::Preprocessor& preprocessor_;
  std::vector<std::pair<clang::IdentifierInfo*, clang::IdentifierInfo*>> others_;
  bool is_in_library_ = false;
};

class mode_pragma final : public clang::PragmaHandler {
public:
  mode_pragma() : PragmaHandler("hcamp") {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& /*first*/) override {
    clang::Token word;
    preprocessor.LexUnexpandedToken(word);
    if (!is_name(word, "msvc_compat"))
      return;
    auto macros = std::make_unique<macro_switch>(preprocessor);
    for (preprocessor.LexUnexpandedToken(word); word.is(clang::tok::identifier);
         preprocessor.LexUnexpandedToken(word))
      macros->add(word.getIdentifierInfo()->getName());
    macros->move_to(introducer.Loc);
    preprocessor.addPPCallbacks(std::move(macros));
    preprocessor.addPPCallbacks(make_include_reader(preprocessor));
  }
};

const clang::PragmaHandlerRegistry::Add<mode_pragma> pragma_registration("hcamp", "--msvc-compat");

} // namespace
} // namespace msvc

bool is_msvc_compatible(const clang::Preprocessor& preprocessor) {
  // The prelude has this name, which the output of -E keeps although it loses the pragma.
  const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
  return preprocessor.getLangOpts().MSVCCompat && names.find("__msvc_rand") != names.end();
}

void resume_visual_cpp(clang::Preprocessor& preprocessor) {
  if (!is_msvc_compatible(preprocessor))
    return;
  std::vector<llvm::StringRef> names;
  for (const auto& identifier : preprocessor.getIdentifierTable())
    if (llvm::StringRef name = identifier.getKey(); name.consume_front(msvc::other_meaning_prefix))
      names.push_back(name);
  auto macros = std::make_unique<msvc::macro_switch>(preprocessor);
  for (const llvm::StringRef name : names)
    macros->add(name);
  preprocessor.addPPCallbacks(std::move(macros));
  preprocessor.addPPCallbacks(msvc::make_include_reader(preprocessor));
}

void rewrite_visual_cpp(token_list& tokens, clang::Preprocessor& preprocessor) {
  if (!is_msvc_compatible(preprocessor))
    return;
  msvc::narrow_longs(tokens, preprocessor);
  msvc::token_editor file(tokens, preprocessor);
  msvc::rewrite_library_names(file);
  if (preprocessor.getLangOpts().CPlusPlus) {
    const msvc::outline declared(tokens, preprocessor.getSourceManager());
    msvc::adapt_system_headers(file, declared);
    msvc::rewrite_entry_point(file, declared);
    msvc::rewrite_exceptions(file, declared);
    msvc::rewrite_library_calls(file);
    msvc::rewrite_statements(file, declared);
    msvc::rewrite_temporaries(file);
    msvc::add_typenames(file, declared);
    // What these two insert must stand next to a name, and the last two copy edited code.
    msvc::qualify_inherited_names(file, declared);
    msvc::rewrite_template_parameters(file, declared);
    msvc::add_operator_twins(file, declared);
    msvc::hoist_late_names(file, declared);
  } else {
    msvc::rewrite_c_argument_lists(file);
  }
  tokens = file.edited(0, tokens.size());
}

} // namespace hcamp::compiler

#include "msvc/mode.h"

#include "msvc/includes.h"
#include "msvc/rewrites.h"

#include <clang/Lex/Pragma.h>

namespace hcamp::compiler {
namespace msvc {
namespace {

/// Clang, the C++ library and oneTBB would take these for a sign that they run on Windows.
class windows_macro_hider final : public clang::PPCallbacks {
public:
  explicit windows_macro_hider(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void FileChanged(clang::SourceLocation place, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    // pkg-config names installed libraries with -I, so Clang takes them for the user's.
    if (clang::SrcMgr::isSystem(kind) ||
        preprocessor_.getSourceManager().getFilename(place).starts_with("/usr/include/"))
      return hide(place);
    for (const auto& [name, macro] : std::exchange(hidden_, {}))
      preprocessor_.appendDefMacroDirective(name, macro, place);
  }

  void hide(clang::SourceLocation place) {
    for (const char* spelling : {"_MSC_VER", "_WIN32", "_WIN64", "WIN32"}) {
      clang::IdentifierInfo* const name = preprocessor_.getIdentifierInfo(spelling);
      if (clang::MacroInfo* const macro = preprocessor_.getMacroInfo(name)) {
        hidden_.emplace_back(name, macro);
        preprocessor_.appendMacroDirective(name, new (preprocessor_.getPreprocessorAllocator())
                                                     clang::UndefMacroDirective(place));
      }
    }
  }

private:
  clang::Preprocessor& preprocessor_;
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> hidden_;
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
    auto hider = std::make_unique<windows_macro_hider>(preprocessor);
    hider->hide(introducer.Loc);
    preprocessor.addPPCallbacks(std::move(hider));
    preprocessor.addPPCallbacks(make_include_reader(preprocessor));
  }
};

const clang::PragmaHandlerRegistry::Add<mode_pragma> pragma_registration("hcamp", "--msvc-compat");

} // namespace

token_editor::token_editor(token_list& list, clang::Preprocessor& preprocessor)
    : tokens(list), preprocessor(preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  for (std::size_t at = 2; at + 1 < tokens.size(); ++at)
    if (!sources.isInSystemHeader(tokens[at].getLocation()))
      users.push_back(at);
}

void token_editor::insert(std::size_t at, llvm::StringRef code) {
  // Clang keeps the copy for as long as the tokens point into it.
  clang::Token token = make_token(clang::tok::string_literal, {});
  preprocessor.CreateString(code, token);
  const char* const text = token.getLiteralData();
  clang::Lexer lexer(token.getLocation(), preprocessor.getLangOpts(), text, text,
                     text + code.size());
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(clang::tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    // The parser tells the tokens that it has looked ahead at by their locations.
    const clang::SourceLocation place = tokens[at].getLocation();
    token.setLocation(preprocessor.getSourceManager().createExpansionLoc(token.getLocation(), place,
                                                                         place, token.getLength()));
    insertions_[at].push_back(token);
  }
}

void token_editor::rename(std::size_t at, llvm::StringRef name) {
  clang::IdentifierInfo* const identifier = preprocessor.getIdentifierInfo(name);
  tokens[at].setKind(identifier->getTokenID());
  tokens[at].setIdentifierInfo(identifier);
}

void token_editor::apply_insertions() {
  token_list result;
  auto copied = tokens.begin();
  for (const auto& [at, added] : insertions_) {
    result.insert(result.end(), copied, tokens.begin() + at);
    llvm::append_range(result, added);
    copied = tokens.begin() + at;
  }
  result.insert(result.end(), copied, tokens.end());
  // An `unknown` token with no length marks one that is to go.
  std::erase_if(result, [](const clang::Token& token) {
    return token.is(clang::tok::unknown) && token.getLength() == 0;
  });
  tokens = std::move(result);
}

void token_editor::remove(std::size_t at) {
  tokens[at] = make_token(clang::tok::unknown, tokens[at].getLocation());
  tokens[at].setLength(0);
}

} // namespace msvc

bool is_msvc_compatible(const clang::Preprocessor& preprocessor) {
  // The prelude has this name, which the output of -E keeps although it loses the pragma.
  const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
  return preprocessor.getLangOpts().MSVCCompat && names.find("__hcamp_exception") != names.end();
}

void rewrite_visual_cpp(token_list& tokens, clang::Preprocessor& preprocessor) {
  if (!is_msvc_compatible(preprocessor))
    return;
  msvc::token_editor file(tokens, preprocessor);
  msvc::rewrite_entry_point(file);
  msvc::rewrite_exceptions(file);
  msvc::rewrite_library_calls(file);
  msvc::rewrite_statements(file);
  msvc::rewrite_temporaries(file);
  file.apply_insertions();
}

} // namespace hcamp::compiler

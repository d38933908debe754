#include "frontend/msvc/linux_code.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

/// What the words of an `#if` or `#elif` say of the platform.
class platform_test {
public:
  void add(const clang::Token& word, clang::Preprocessor& preprocessor) {
    has_and_ |= word.is(tok::ampamp);
    has_or_ |= word.is(tok::pipepipe);
    const llvm::StringRef name = word.is(tok::raw_identifier) ? word.getRawIdentifier() : "";
    const bool is_windows = llvm::is_contained({"_WIN32", "WIN32", "__WIN32__", "_WINDOWS"}, name);
    misses_windows_ |= is_windows && !preprocessor.isMacroDefined(name);
    names_windows_ |=
        is_windows || name.starts_with("_M_") || llvm::is_contained({"_MSC_VER", "_WIN64"}, name);
    names_linux_ |= llvm::is_contained({"__linux__", "__linux", "linux", "__unix__", "__unix",
                                        "__LP64__", "_LP64", "__GNUC__", "__x86_64__"},
                                       name);
  }

  bool holds_only_on_linux() const {
    return (names_linux_ || misses_windows_) && !(has_or_ && names_windows_);
  }
  bool fails_only_on_linux() const { return misses_windows_ && !has_and_; }

private:
  bool has_and_ = false;
  bool has_or_ = false;
  bool misses_windows_ = false;
  bool names_windows_ = false;
  bool names_linux_ = false;
};

struct open_conditional {
  clang::SourceLocation linux_branch; ///< Where the current branch starts, if it is one.
  bool has_left_windows = false;      ///< Windows took an earlier branch.
};

} // namespace

bool is_in_linux_library(clang::SourceLocation place, const clang::SourceManager& sources) {
  if (place.isInvalid() || sources.isInSystemHeader(place))
    return true;
  const llvm::StringRef file = sources.getPresumedLoc(place).getFilename();
  return llvm::any_of(
      std::array{"/usr/include/", "/usr/lib/", "/usr/local/include/", "/usr/local/cuda"},
      [&](const char* folder) { return file.starts_with(folder); });
}

bool linux_code::contains(const clang::Token& token) {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  clang::SourceLocation place = token.getLocation();
  // A token that `##` has made belongs to the macro that holds the `##`.
  while (place.isMacroID() && sources.isWrittenInScratchSpace(sources.getSpellingLoc(place)))
    place = sources.getImmediateMacroCallerLoc(place);
  place = sources.getSpellingLoc(place);
  if (is_in_linux_library(place, sources))
    return true;
  const auto [known, is_new] = branches_.try_emplace(sources.getFileID(place));
  if (is_new)
    known->second = branches_in(known->first);
  return llvm::any_of(known->second,
                      [&](clang::SourceRange branch) { return branch.fullyContains(place); });
}

/// A branch that gives tokens was taken, so its own test has held and those before it have failed.
std::vector<clang::SourceRange> linux_code::branches_in(clang::FileID file) const {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor_.getLangOpts());
  std::vector<clang::SourceRange> branches;
  std::vector<open_conditional> open;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof);) {
    const clang::Token hash = token;
    lexer.LexFromRawLexer(token);
    if (hash.isNot(tok::hash) || !hash.isAtStartOfLine() || token.isNot(tok::raw_identifier))
      continue;
    const llvm::StringRef directive = token.getRawIdentifier();
    platform_test test;
    for (; !token.isAtStartOfLine() && token.isNot(tok::eof); lexer.LexFromRawLexer(token))
      test.add(token, preprocessor_);
    if (directive.starts_with("if"))
      open.emplace_back();
    else if (open.empty() || (!directive.starts_with("el") && directive != "endif"))
      continue;
    open_conditional& current = open.back();
    if (current.linux_branch.isValid())
      branches.emplace_back(std::exchange(current.linux_branch, {}), hash.getLocation());
    if (current.has_left_windows || test.holds_only_on_linux())
      current.linux_branch = hash.getLocation();
    current.has_left_windows |= test.fails_only_on_linux();
    if (directive == "endif")
      open.pop_back();
  }
  return branches;
}

} // namespace hcamp::compiler::msvc

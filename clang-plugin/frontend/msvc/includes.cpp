#include "frontend/msvc/includes.h"

#include "../../../msvc/detail/paths.h"

#include <clang/Lex/HeaderSearch.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

namespace hcamp::compiler::msvc {
namespace {

/// The name with its delimiters, or nothing if the line is no include.
llvm::StringRef include_on(llvm::StringRef line) {
  const auto skip = [&](llvm::StringRef word) {
    line = line.ltrim();
    return line.consume_front(word);
  };
  skip("\xef\xbb\xbf");
  if (!skip("#") || !skip("include"))
    return {};
  line = line.ltrim();
  if (!line.starts_with('"') && !line.starts_with('<'))
    return {};
  return line.take_front(line.find(line.front() == '<' ? '>' : '"', 1) + 1);
}

class include_reader final : public clang::PPCallbacks {
public:
  explicit include_reader(clang::Preprocessor& preprocessor)
      : preprocessor_(preprocessor), search_(preprocessor.getHeaderSearchInfo()),
        sources_(preprocessor.getSourceManager()) {}

  /// An alias holds for all files, so only those of the current one are in force.
  void LexedFileChanged(clang::FileID file, LexedFileChangeReason /*reason*/,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID previous,
                        clang::SourceLocation /*place*/) override {
    if (file == sources_.getMainFileID() && previous == preprocessor_.getPredefinesFileID())
      skip_to_precompiled_header(sources_.getBufferData(file));
    for (const auto& [written, found] : std::exchange(in_force_, {}))
      search_.AddIncludeAlias(written, "");
    if (clang::SrcMgr::isSystem(kind))
      return;
    if (!aliases_.contains(file))
      aliases_[file] = find_aliases(file);
    in_force_ = aliases_[file];
    for (const auto& [written, found] : in_force_)
      search_.AddIncludeAlias(written, found);
  }

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*keyword*/,
                          llvm::StringRef /*name*/, bool /*is_angled*/,
                          clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*is_imported*/,
                          clang::SrcMgr::CharacteristicKind kind) override {
    if (!file || clang::SrcMgr::isSystem(kind) || sources_.hasFileInfo(*file))
      return;
    const auto contents = llvm::MemoryBuffer::getFile(file->getName());
    if (!contents)
      return;
    const llvm::ArrayRef bytes((*contents)->getBufferStart(), (*contents)->getBufferSize());
    if (std::string text;
        llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, text))
      sources_.overrideFileContents(*file,
                                    llvm::MemoryBuffer::getMemBufferCopy(text, file->getName()));
  }

private:
  using alias_list = std::vector<std::pair<llvm::StringRef, std::string>>;

  /// Visual C++ started a file after the line that includes its precompiled header.
  void skip_to_precompiled_header(llvm::StringRef text) {
    const clang::MacroInfo* const macro =
        preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo("HCAMP_PRECOMPILED_HEADER"));
    if (macro == nullptr || macro->getNumTokens() != 1)
      return;
    const std::string header = preprocessor_.getSpelling(macro->getReplacementToken(0));
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      const llvm::StringRef written = include_on(line);
      if (llvm::sys::path::filename(written.trim("\"<>"), llvm::sys::path::Style::windows)
              .equals_insensitive(llvm::StringRef(header).trim('"')))
        return static_cast<clang::Lexer*>(preprocessor_.getCurrentFileLexer())
            ->seek(written.end() - text.begin(), /*IsAtStartOfLine=*/true);
    }
  }

  alias_list find_aliases(clang::FileID file) const {
    alias_list aliases;
    if (const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file))
      for (const llvm::StringRef line : llvm::split(sources_.getBufferData(file), '\n'))
        if (const llvm::StringRef written = include_on(line); !written.empty())
          if (std::string found = respell_include(written, entry->getName(), search_);
              !found.empty())
            aliases.emplace_back(written, std::move(found));
    return aliases;
  }

  clang::Preprocessor& preprocessor_;
  clang::HeaderSearch& search_;
  clang::SourceManager& sources_;
  llvm::DenseMap<clang::FileID, alias_list> aliases_;
  alias_list in_force_;
};

} // namespace

std::string respell_include(llvm::StringRef written, llvm::StringRef includer,
                            const clang::HeaderSearch& search) {
  const std::string name = written.drop_front().drop_back().str();
  const auto spelling_in = [&](const std::string& folder) {
    const std::string path = hcamp::msvc::native_path(folder, name);
    return hcamp::msvc::exists(folder + path) ? path : "";
  };
  if (written.starts_with('"')) {
    const std::string found =
        spelling_in(includer.drop_back(llvm::sys::path::filename(includer).size()).str());
    if (!found.empty())
      return found == name ? "" : found;
  }
  // An exact name wins wherever it is, or a project's Math.h would hide <math.h>.
  std::vector<std::string> folders;
  for (const clang::DirectoryLookup& folder : search.search_dir_range()) {
    folders.push_back(folder.getName().str() + '/');
    if (hcamp::msvc::exists(folders.back() + name))
      return "";
  }
  for (const std::string& folder : folders)
    if (std::string found = spelling_in(folder); !found.empty())
      return found;
  return "";
}

std::unique_ptr<clang::PPCallbacks> make_include_reader(clang::Preprocessor& preprocessor) {
  return std::make_unique<include_reader>(preprocessor);
}

} // namespace hcamp::compiler::msvc

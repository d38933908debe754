#include "frontend/precompiled/fit.h"

#include "frontend/linkage/file_tag.h"
#include "frontend/messages/diagnostics.h"
#include "frontend/precompiled/attachments.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <map>

namespace hcamp::compiler::precompiled {
namespace {

using text_map = std::map<std::string, std::string>;

struct circumstances {
  std::string version;
  text_map macros;   ///< The last option that names each.
  text_map contents; ///< A hash for each of the user's files.
};

bool fromJSON(const llvm::json::Value& text, circumstances& read, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(text, path);
  return fields && fields.map("version", read.version) && fields.map("macros", read.macros) &&
         fields.map("contents", read.contents);
}

/// JSON takes only UTF-8, and a path or a macro may be any bytes.
llvm::json::Object in_hexadecimal(const text_map& entries) {
  llvm::json::Object written;
  for (const auto& [key, value] : entries)
    written[llvm::toHex(key)] = llvm::toHex(value);
  return written;
}

text_map from_hexadecimal(const text_map& written) {
  text_map entries;
  for (const auto& [key, value] : written)
    entries[llvm::fromHex(key)] = llvm::fromHex(value);
  return entries;
}

text_map macro_options(clang::CompilerInstance& compiler) {
  text_map options;
  for (const auto& [text, undefines] : compiler.getPreprocessorOpts().Macros)
    options[text.substr(0, text.find_first_of("=("))] = (undefines ? "-U" : "-D") + text;
  return options;
}

std::string hash_of_file(llvm::StringRef path) {
  const auto contents = llvm::MemoryBuffer::getFile(path);
  return contents ? llvm::utohexstr(llvm::xxh3_64bits((*contents)->getBuffer())) : "";
}

text_map users_files(const clang::SourceManager& sources) {
  text_map hashes;
  for (unsigned number = 0; number < sources.local_sloc_entry_size(); ++number) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(number);
    if (!entry.isFile() || clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    if (const clang::OptionalFileEntryRef file = entry.getFile().getContentCache().OrigEntry) {
      llvm::SmallString<256> path = file->getName();
      sources.getFileManager().makeAbsolutePath(path);
      hashes[std::string(path)] = hash_of_file(path);
    }
  }
  return hashes;
}

/// Each between two spaces.
std::string all_names(const clang::Preprocessor& preprocessor) {
  std::vector<llvm::StringRef> names;
  for (const auto& entry : preprocessor.getIdentifierTable())
    names.push_back(entry.getKey());
  llvm::sort(names);
  return " " + llvm::join(names, " ") + " ";
}

/// Words that follow the header's name, or none if it fits.
std::string misfit(const circumstances& then, const text_map& macros, llvm::StringRef names) {
  if (then.version != HCAMP_VERSION)
    return "was made by another version of hcamp";
  const text_map macros_then = from_hexadecimal(then.macros);
  if (const bool was_amp = macros_then.contains("__HCC_AMP__");
      was_amp != macros.contains("__HCC_AMP__"))
    return was_amp ? "was made for C++ AMP, and this file is compiled as hc"
                   : "was made for hc, and this file is compiled as C++ AMP";
  for (const auto& [name, option] : macros_then)
    if (!macros.contains(name))
      return "was made with " + option + ", which this command lacks";
  for (const auto& [name, option] : macros)
    if (!macros_then.contains(name) && names.contains(" " + name + " "))
      return llvm::formatv("mentions '{0}', and was made without {1}", name, option);
  for (const auto& [path, hash] : from_hexadecimal(then.contents))
    if (hash_of_file(path) != hash)
      return "is out of date, since '" + path + "' has changed";
  return "";
}

/// As in Visual C++, whether or not it has a guard. Clang forgets a `#pragma once` in UTF-16.
void skip_source_of_header(clang::CompilerInstance& compiler) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  if (const clang::OptionalFileEntryRef source = compiler.getFileManager().getOptionalFileRef(
          compiler.getASTReader()->getOriginalSourceFile())) {
    preprocessor.getHeaderSearchInfo().MarkFileIncludeOnce(*source);
    preprocessor.markIncluded(*source);
  }
}

} // namespace

void record_circumstances(clang::CompilerInstance& compiler) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  const clang::SourceManager& sources = compiler.getSourceManager();
  const llvm::json::Value record =
      llvm::json::Object{{"version", HCAMP_VERSION},
                         {"macros", in_hexadecimal(macro_options(compiler))},
                         {"contents", in_hexadecimal(users_files(sources))}};
  attach("tag", linking::file_tag(sources, compiler.getLangOpts()), preprocessor);
  attach("names", all_names(preprocessor), preprocessor);
  attach("circumstances", llvm::formatv("{0}", record).str(), preprocessor);
}

bool check_circumstances(clang::CompilerInstance& compiler) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  const std::optional<attachment> record = find_attachment("circumstances", preprocessor);
  const std::optional<attachment> names = find_attachment("names", preprocessor);
  const std::optional<attachment> tag = find_attachment("tag", preprocessor);
  const std::string fault =
      record && names && tag
          ? misfit(llvm::expectedToOptional(llvm::json::parse<circumstances>(record->bytes))
                       .value_or(circumstances()),
                   macro_options(compiler), names->bytes)
          : "was not made by hcc with these options";
  if (!fault.empty()) {
    report(compiler.getDiagnostics(), clang::DiagnosticIDs::Fatal, {},
           "the precompiled header '%0' %1; precompile it again, with hcc and the options of this "
           "command")
        << compiler.getPreprocessorOpts().ImplicitPCHInclude << fault;
    return false;
  }
  skip_source_of_header(compiler);
  // The file's tag depends on the text of its own buffers.
  compiler.getSourceManager().createFileID(llvm::MemoryBuffer::getMemBufferCopy(tag->bytes));
  for (const llvm::StringRef name : llvm::split(names->bytes, ' '))
    if (name.starts_with("__msvc_") || name.starts_with("__hcamp_library_"))
      preprocessor.getIdentifierInfo(name);
  return true;
}

} // namespace hcamp::compiler::precompiled

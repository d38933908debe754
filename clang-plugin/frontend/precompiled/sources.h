/// \file
/// Changes to the text that is precompiled. Call these before anything is lexed.
#pragma once

#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

namespace hcamp::compiler::precompiled {

/// Clang stores a file's text only if a buffer replaces it, and hcc replaces one in UTF-16 by a
/// file.
inline void embed_remapped_files(clang::Preprocessor& preprocessor) {
  for (const auto& [path, replacement] : preprocessor.getPreprocessorOpts().RemappedFiles)
    if (const auto file = preprocessor.getFileManager().getOptionalFileRef(path))
      if (auto text = llvm::MemoryBuffer::getFile(replacement))
        preprocessor.getSourceManager().overrideFileContents(*file, std::move(*text));
}

/// CMake's header starts with `#pragma clang system_header`, which would make all that it includes
/// a library's: exempt from the rules, and with Linux's `long`. This blanks that line.
inline void keep_cmake_header_users(clang::Preprocessor& preprocessor) {
  constexpr llvm::StringLiteral pragma = "#pragma clang system_header";
  for (const std::string& path : preprocessor.getPreprocessorOpts().Includes) {
    if (llvm::sys::path::stem(path) != "cmake_pch")
      continue;
    const clang::OptionalFileEntryRef file = preprocessor.getFileManager().getOptionalFileRef(path);
    const auto contents = preprocessor.getFileManager().getBufferForFile(path);
    if (!file || !contents)
      continue;
    std::string text = (*contents)->getBuffer().str();
    if (const std::size_t at = text.find(pragma); at != std::string::npos)
      text.replace(at, pragma.size(), pragma.size(), ' ');
    preprocessor.getSourceManager().overrideFileContents(
        *file, llvm::MemoryBuffer::getMemBufferCopy(text, path));
  }
}

} // namespace hcamp::compiler::precompiled

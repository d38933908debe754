/// \file
/// Tells one object file's generated symbols from those of the others in a link.
#pragma once

#include "frontend/ast/source_paths.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace hcamp::compiler::linking {

/// Depends on the file's name, its macros and all text that it includes, so builds stay
/// reproducible. The whole file must have been lexed.
inline std::string file_tag(const clang::SourceManager& sources,
                            const clang::LangOptions& language) {
  std::uint64_t hash = llvm::xxh3_64bits(mapped_path(
      sources.getBufferName(sources.getLocForStartOfFile(sources.getMainFileID())), language));
  for (unsigned number = 0; number < sources.local_sloc_entry_size(); ++number)
    if (const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(number); entry.isFile())
      if (const auto text = entry.getFile().getContentCache().getBufferDataIfLoaded())
        hash = llvm::rotl(hash, 1) ^ llvm::xxh3_64bits(*text);
  return llvm::utohexstr(hash, /*LowerCase=*/true);
}

} // namespace hcamp::compiler::linking

/// \file
/// Refuses a precompiled header that would give another program than its source does. Clang
/// compares the language's options and the times of files. It misses a macro that only one of the
/// two commands has, an edit within the same second, and any edit of a file in UTF-16.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler::precompiled {

/// Call once the whole header is lexed.
void record_circumstances(clang::CompilerInstance& compiler);

/// Call once the header is loaded. Gives false after a fatal error. Otherwise the header's names
/// that are reserved for hcamp are in the table of identifiers, as if it had been lexed.
bool check_circumstances(clang::CompilerInstance& compiler);

} // namespace hcamp::compiler::precompiled

/// \file
/// Puts the dialect's syntax between Clang's preprocessor and its parser.
#pragma once

#include "ir/options.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler {

/// On the first token, lexes the whole file, rewrites it and hands it back. Clang's host/device
/// rules, which give overloading by restriction, are then on if the file uses the dialect.
/// Call before the AST consumers are initialised; `settings` must outlive the parse.
void install_dialect_syntax(clang::CompilerInstance& compiler, const options& settings);

/// The same hook for C, which gets only the rewrites of `--msvc-compat`.
void install_visual_c_syntax(clang::CompilerInstance& compiler);

/// Call once the file is parsed. Gives whether it used the dialect.
bool finish_dialect_syntax(clang::CompilerInstance& compiler);

} // namespace hcamp::compiler

/// \file
/// Puts the dialect's syntax between Clang's preprocessor and its parser.
#pragma once

#include "frontend/syntax/tokens.h"
#include "ir/options.h"

#include <functional>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler {

/// Gets the rewritten tokens of a file that uses the dialect, before the parser does.
using token_listener = std::function<void(const token_list&)>;

/// On the first token, lexes the whole file, rewrites it and hands it back. Clang's host/device
/// rules, which give overloading by restriction, are then on if the file uses the dialect.
/// They always are for a precompiled header and its users.
/// Call before the AST consumers are initialised; `settings` must outlive the parse.
void install_dialect_syntax(clang::CompilerInstance& compiler, const options& settings,
                            token_listener listener);

/// The same hook for C, which gets only the rewrites of `--msvc-compat`.
void install_visual_c_syntax(clang::CompilerInstance& compiler);

/// Call once the file is parsed. Gives whether it used the dialect.
bool finish_dialect_syntax(clang::CompilerInstance& compiler);

/// To those that a parse starts with, which a precompiled header must have for Clang to load it.
void reset_dialect_options(clang::LangOptions& language);

} // namespace hcamp::compiler

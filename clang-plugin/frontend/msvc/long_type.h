/// \file
/// Windows' `long` has 32 bits. Linux's libraries need theirs to keep 64, so in a program's own
/// code `long` becomes `int`, and a literal loses its `L`.
#pragma once

#include "frontend/syntax/tokens.h"

namespace hcamp::compiler::msvc {

/// See narrowed_file.h for the code that kept the two types apart.
void narrow_longs(token_list& tokens, clang::Preprocessor& preprocessor);

/// For `-E`, whose output no longer tells who wrote a token: gives each `long` and `L` of Linux
/// that lands in the program's own code a spelling that keeps its 64 bits.
void spell_out_linux_longs(clang::Preprocessor& preprocessor);

/// A note with a fix-it, if the message is about two declarations that only `long` kept apart.
std::optional<clang::StoredDiagnostic> advice_on_long(const clang::Diagnostic& message);

} // namespace hcamp::compiler::msvc

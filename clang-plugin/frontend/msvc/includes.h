/// \file
/// Includes as Visual C++ read them: in any letter case, with backslashes, and in UTF-16.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace hcamp::compiler::msvc {

/// The name by which Clang finds the header that Windows would find from the file `includer`.
/// `written` has its quotes or angle brackets. Empty if it needs no other name, or none helps.
std::string respell_include(llvm::StringRef written, llvm::StringRef includer,
                            const clang::HeaderSearch& search);

/// Respells the includes of the user's files, through the aliases of `#pragma include_alias`.
std::unique_ptr<clang::PPCallbacks> make_include_reader(clang::Preprocessor& preprocessor);

} // namespace hcamp::compiler::msvc

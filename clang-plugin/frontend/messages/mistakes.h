/// \file
/// Remedies for the ordinary errors of C++ that a misuse of the dialects leads to.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include <optional>

namespace hcamp::compiler {

/// Where the parser stood when it found an error.
struct whereabouts {
  bool is_amp = false; ///< The dialect.
  bool is_in_kernel_code = false;
};

/// For an error and its notes, if the mistake is a known one.
std::optional<std::string> remedy_for(llvm::ArrayRef<clang::StoredDiagnostic> error,
                                      whereabouts where, const clang::LangOptions& language);

/// For a kernel that calls a library's function of this unqualified name, which is the host's.
std::string remedy_for_library_call(llvm::StringRef name, bool is_amp);

} // namespace hcamp::compiler

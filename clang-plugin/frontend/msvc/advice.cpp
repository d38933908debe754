#include "frontend/msvc/advice.h"

#include "frontend/msvc/includes.h"
#include "frontend/msvc/long_type.h"
#include "frontend/msvc/mode.h"

#include "../../../msvc/detail/paths.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/HeaderSearch.h>
#include <llvm/Support/Regex.h>

namespace hcamp::compiler {
namespace {

constexpr const char* windows_only_headers =
    "^(d3d|dxgi|d2d|directx|xnamath|atl|afx|wincodec|wrl|gdiplus|mfapi|cvmarkers)";

constexpr const char* supplied_names =
    "^[^']*'(_?T?CHAR|WCHAR|BOOL|BYTE|D?WORD|U?INT(8|16|32|64)?|U?LONG(LONG)?|HRESULT|"
    "LARGE_INTEGER|TRUE|FALSE|MAX_PATH|S_OK|E_FAIL|FAILED|SUCCEEDED|QueryPerformance[A-Za-z]*|"
    "GetTickCount(64)?|Sleep|ZeroMemory|Interlocked[A-Za-z]*|GetCurrentThreadId|"
    "MessageBox[AW]?|APIENTRY|_(In|Out|Inout)_[a-z_]*|"
    "GetModuleFileName[AW]?|_T|_?[a-z]+_s|errno_t|_countof|(__)?(min|max)|_aligned_(malloc|free)|"
    "_str[a-z]*icmp|_getch|_kbhit|__int(8|16|32|64)|__forceinline|stdext|tr1|"
    "parallel_(for|invoke|reduce)|critical_section|combinable|(structured_)?task_group)'";

/// Lines that Clang's parser stumbles over in many ways.
constexpr const char* visual_cpp_lines =
    "(\\.|->) *(tile|view_as|reinterpret_as|section) *<|for +each *\\(|"
    "__(int64|int32|forceinline|cdecl)|(unsigned|long) +(int|char|short|long) *\\([a-z]";

bool matches(const char* pattern, llvm::StringRef text,
             llvm::Regex::RegexFlags flags = llvm::Regex::NoFlags) {
  return llvm::Regex(pattern, flags).match(text);
}

bool is_supplied_header(const std::string& name, const clang::HeaderSearch& search) {
  return llvm::any_of(search.search_dir_range(), [&](const clang::DirectoryLookup& folder) {
    return hcamp::msvc::exists(
        hcamp::msvc::native_path("", folder.getName().str() + "/hcamp/msvc/" + name));
  });
}

llvm::StringRef line_at(clang::SourceLocation place, const clang::SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(place));
  const llvm::StringRef text = sources.getBufferData(file);
  return text.slice(text.rfind('\n', offset) + 1, text.find('\n', offset));
}

bool is_visual_cpp_habit(const clang::Diagnostic& error, llvm::StringRef text,
                         const clang::Preprocessor& preprocessor) {
  namespace diag = clang::diag;
  const clang::SourceManager& sources = error.getSourceManager();
  const llvm::StringRef line = line_at(error.getLocation(), sources);
  switch (error.getID()) {
  case diag::err_pp_file_not_found: {
    const std::string name = text.split('\'').second.rsplit('\'').first.str();
    return is_supplied_header(name, preprocessor.getHeaderSearchInfo()) ||
           !msvc::respell_include('"' + name + '"', sources.getFilename(error.getLocation()),
                                  preprocessor.getHeaderSearchInfo())
                .empty();
  }
  case diag::err_main_returns_nonint:
  case diag::err_missing_dependent_template_keyword:
  case diag::err_template_kw_missing:
  case diag::err_typename_missing:
  case diag::err_unsupported_bom:
    return true;
  case diag::err_too_many_args_in_macro_invoc:
    return matches("(^|[^_])assert *\\(", line);
  case diag::err_ovl_no_viable_function_in_init:
  case diag::err_ovl_no_viable_conversion_in_cast:
    return matches("'(std::)?exception'", text);
  case diag::err_no_member:
  case diag::err_no_member_suggest:
  case diag::err_typename_nested_not_found:
  case diag::err_undeclared_var_use:
  case diag::err_undeclared_var_use_suggest:
  case diag::err_unknown_typename:
  case diag::err_unknown_typename_suggest:
    return matches(supplied_names, text);
  default:
    return (error.getID() < diag::DIAG_START_AST ||
            error.getID() == diag::err_bound_member_function) &&
           matches(visual_cpp_lines, line) && !line.contains("template ");
  }
}

llvm::StringRef advice_on_error(const clang::Diagnostic& error,
                                const clang::Preprocessor& preprocessor) {
  if (error.getLocation().isInvalid() || !error.hasSourceManager())
    return {};
  llvm::SmallString<128> text;
  error.FormatDiagnostic(text);
  if (!is_msvc_compatible(preprocessor) && is_visual_cpp_habit(error, text, preprocessor))
    return "if this code was written for Visual C++, build it with --msvc-compat";
  if (error.getID() == clang::diag::err_pp_file_not_found &&
      matches(windows_only_headers, text.substr(1), llvm::Regex::IgnoreCase))
    return "this header needs Windows; hcamp builds console programs, without Direct3D or windows";
  return {};
}

} // namespace

std::vector<clang::StoredDiagnostic> visual_cpp_advice(const clang::Diagnostic& message,
                                                       bool is_plain_error,
                                                       const clang::Preprocessor& preprocessor) {
  std::vector<clang::StoredDiagnostic> notes;
  if (const llvm::StringRef text = is_plain_error ? advice_on_error(message, preprocessor) : "";
      !text.empty())
    notes.push_back({clang::DiagnosticsEngine::Note,
                     message.getID(),
                     text,
                     clang::FullSourceLoc(message.getLocation(), preprocessor.getSourceManager()),
                     {},
                     {}});
  if (is_msvc_compatible(preprocessor))
    if (const std::optional<clang::StoredDiagnostic> note = msvc::advice_on_long(message))
      notes.push_back(*note);
  return notes;
}

} // namespace hcamp::compiler

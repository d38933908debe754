#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

void wrap_main(token_editor& file, const declaration& function) {
  const token_list& tokens = file.tokens;
  const std::size_t at = function.name;
  const bool is_void = tokens[at - (tokens[at - 1].is(tok::kw___cdecl) ? 2 : 1)].is(tok::kw_void);
  if (!is_void && is_name(tokens[at], "main"))
    return;
  file.rename(at, "__hcamp_main");
  if (function.body == 0)
    return;
  if (!is_void)
    file.insert(function.end - 1, "return 0;");
  file.insert(tokens.size() - 1,
              std::string("int main(int __count, char** __words, char** __variables) {") +
                  (is_void ? "" : "return") +
                  " ::hcamp::msvc::call_entry(__hcamp_main, __count, __words, __variables); }");
}

/// Each library has its own, and calls it after the file's static objects are made.
void call_library_entry(token_editor& file, const declaration& function) {
  file.insert(function.name, R"(__attribute__((visibility("hidden"))))");
  if (function.body != 0)
    file.insert(file.tokens.size() - 1,
                "static const ::hcamp::msvc::library_entry __hcamp_library(DllMain);");
}

} // namespace

void rewrite_entry_point(token_editor& file, const outline& declared) {
  for (const declaration* entry : declared.users) {
    if (entry->kind != declaration::function || entry->qualifier != 0 ||
        !declared.is_global(*entry))
      continue;
    const clang::Token& name = file.tokens[entry->name];
    if (is_name(name, "main") || is_name(name, "wmain"))
      wrap_main(file, *entry);
    else if (is_name(name, "DllMain"))
      call_library_entry(file, *entry);
  }
}

} // namespace hcamp::compiler::msvc

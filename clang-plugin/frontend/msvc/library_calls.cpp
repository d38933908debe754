#include "frontend/msvc/rewrites.h"

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

void undo_min_and_max(token_editor& file) {
  token_list& tokens = file.tokens;
  const clang::SourceManager& sources = file.preprocessor.getSourceManager();
  for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
    const bool is_min = is_name(tokens[at], "__hcamp_min");
    // windows.h declares the functions with their names in parentheses.
    if ((!is_min && !is_name(tokens[at], "__hcamp_max")) || tokens[at + 1].isNot(tok::l_paren))
      continue;
    if (tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) ||
        tokens[at + 2].isOneOf(tok::r_paren, tok::l_brace) ||
        sources.isInSystemHeader(tokens[at].getLocation()))
      file.rename(at, is_min ? "min" : "max");
  }
}

void reorder_accelerators(token_editor& file) {
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users) {
    if (!is_name(tokens[at], "get_all") || !is_name(tokens[at - 2], "accelerator") ||
        tokens[at + 1].isNot(tok::l_paren))
      continue;
    std::size_t start = at - 2;
    while (tokens[start - 1].is(tok::coloncolon))
      start -= tokens[start - 2].is(tok::identifier) ? 2 : 1;
    file.insert(start, "::__hcamp_host_last(");
    file.insert(closer_of(tokens, at + 1), ")");
  }
}

/// It was `system_clock` until Visual C++ 2013, as it is here, and then `steady_clock`.
void choose_finest_clock(token_editor& file) {
  const auto names = [&](llvm::StringRef clock) {
    return llvm::any_of(file.users,
                        [&](std::size_t at) { return is_name(file.tokens[at], clock); });
  };
  if (names("steady_clock") && !names("system_clock"))
    for (const std::size_t at : file.users)
      if (is_name(file.tokens[at], "high_resolution_clock"))
        file.rename(at, "steady_clock");
}

/// Until Visual C++ 2013, a vector's elements could be declared const, and then were not.
void drop_const_of_elements(token_editor& file) {
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users)
    if (tokens[at].is(tok::kw_const) && tokens[at - 1].is(tok::less) &&
        is_name(tokens[at - 2], "vector") && end_of_name(tokens, at - 2) > at &&
        llvm::none_of(items_in(tokens, at - 1).front().parts,
                      [&](std::size_t part) { return tokens[part].is(tok::star); }))
      file.remove(at, at + 1);
}

/// `__m128` and its kin were unions of arrays. Here they take a subscript themselves.
void drop_vector_members(token_editor& file) {
  const token_list& tokens = file.tokens;
  for (const std::size_t at : file.users)
    if (tokens[at - 1].is(tok::period) && tokens[at + 1].is(tok::l_square) &&
        llvm::any_of(std::array{"m128_f32", "m128d_f64", "m256_f32", "m256d_f64"},
                     [&](llvm::StringRef member) { return is_name(tokens[at], member); }))
      file.remove(at - 1, at + 1);
}

} // namespace

void rewrite_library_calls(token_editor& file) {
  undo_min_and_max(file);
  reorder_accelerators(file);
  choose_finest_clock(file);
  drop_const_of_elements(file);
  drop_vector_members(file);
  const token_list& tokens = file.tokens;
  const bool has_own_system = llvm::any_of(file.users, [&](std::size_t at) {
    return is_name(tokens[at], "system") &&
           tokens[at - 1].isOneOf(tok::identifier, tok::amp, tok::star, tok::greater, tok::kw_void,
                                  tok::kw_class, tok::kw_struct);
  });
  for (const std::size_t at : file.users)
    if (is_name(tokens[at], "system") && tokens[at + 1].is(tok::l_paren) &&
        !is_member(tokens, at) && (!has_own_system || tokens[at + 2].is(tok::string_literal)))
      file.rename(at, "__hcamp_system");
}

} // namespace hcamp::compiler::msvc

/// \file
/// The token rewrites of `--msvc-compat`. Each leaves system headers as they are, unless it says
/// so.
#pragma once

#include "frontend/msvc/brackets.h"
#include "frontend/msvc/outline.h"
#include "frontend/msvc/token_editor.h"

namespace hcamp::compiler::msvc {

inline bool are_alike(const clang::Token& a, const clang::Token& b) {
  return a.is(b.getKind()) &&
         (a.isNot(clang::tok::identifier) || a.getIdentifierInfo() == b.getIdentifierInfo());
}

inline bool is_integer_word(const clang::Token& token) {
  namespace tok = clang::tok;
  return token.isOneOf(tok::kw_unsigned, tok::kw_signed, tok::kw_char, tok::kw_short, tok::kw_int,
                       tok::kw_long, tok::kw___int64);
}

/// Whether the name follows an object, or a class or a namespace other than `std`.
inline bool is_member(const token_list& tokens, std::size_t name) {
  namespace tok = clang::tok;
  if (tokens[name - 1].isNot(tok::coloncolon))
    return tokens[name - 1].isOneOf(tok::period, tok::arrow);
  // `limit > ::rand()` is far likelier than a library's template with such a static function.
  if (tokens[name - 2].isOneOf(tok::greater, tok::greatergreater))
    return tokens[name + 1].isNot(tok::l_paren);
  return tokens[name - 2].is(tok::identifier) && !is_name(tokens[name - 2], "std");
}

/// `void main` and `wmain` get another name, and a `main` that calls them. `DllMain` gets an
/// object that calls it.
void rewrite_entry_point(token_editor& file, const outline& declared);

/// `std::exception` takes a text, and keeps it when it is caught by value.
void rewrite_exceptions(token_editor& file, const outline& declared);

/// Calls of `system` go to the prelude's, and the macros `min` and `max` are undone where they
/// would break the code. `accelerator::get_all` lists the host last.
void rewrite_library_calls(token_editor& file);

/// Puts `__msvc_` before each name that the prelude declares so, such as `rand` and `va_list`.
void rewrite_library_names(token_editor& file);

/// In C, where `va_list` cannot be a class: a function works on its own copy of a list that it is
/// given, and `=` copies one.
void rewrite_c_argument_lists(token_editor& file);

/// Adds a missing `template`, and reads `for each (T x in xs)` and `unsigned int(x)`.
void rewrite_statements(token_editor& file, const outline& declared);

/// Adds a missing `typename`.
void add_typenames(token_editor& file, const outline& declared);

/// Lets a temporary bind to a named function's `T&` parameter, and to a local `T&` or `auto&`.
void rewrite_temporaries(token_editor& file);

/// Gives each operator and copy constructor that takes a `T&` a twin that takes a temporary.
void add_operator_twins(token_editor& file, const outline& declared);

/// Lets an integer parameter of a template be deduced from one of another type, and removes the
/// defaults that a member's definition or a specialisation repeats.
void rewrite_template_parameters(token_editor& file, const outline& declared);

/// Removes the defaults from the template parameters after the `<` at `head`.
void remove_defaults(token_editor& file, std::size_t head);

/// Writes `this->` or the class's name before each name that a class template has from a base.
void qualify_inherited_names(token_editor& file, const outline& declared);

/// Moves a type or a constant before the first class template that names it.
void hoist_late_names(token_editor& file, const outline& declared);

/// Changes system headers: file streams take wide names, and glibc gives up the names that were
/// free on Windows if the program declares them.
void adapt_system_headers(token_editor& file, const outline& declared);

} // namespace hcamp::compiler::msvc

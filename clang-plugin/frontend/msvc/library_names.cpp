#include "frontend/msvc/linux_code.h"
#include "frontend/msvc/rewrites.h"
#include "frontend/syntax/scopes.h"

#include "../../../msvc/detail/formats.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Regex.h>

namespace hcamp::compiler::msvc {
namespace {

namespace tok = clang::tok;

constexpr llvm::StringLiteral replacement_prefix = "__msvc_";

std::optional<std::size_t> position_of_format(llvm::StringRef function) {
  return llvm::StringSwitch<std::optional<std::size_t>>(function)
      .Cases("printf", "scanf", 0)
      .Cases("fprintf", "sprintf", "fscanf", "sscanf", 1)
      .Case("snprintf", 2)
      .Default(std::nullopt);
}

/// Translates a literal format now, so that Clang still checks the call and glibc runs it. Gives
/// false if that must wait until the program runs.
bool translate_format(token_editor& file, std::size_t name, linux_code& foreign) {
  token_list& tokens = file.tokens;
  const auto position = position_of_format(tokens[name].getIdentifierInfo()->getName());
  if (!position || tokens[name + 1].isNot(tok::l_paren))
    return false;
  const std::vector<list_item> arguments = items_in(tokens, name + 1);
  if (*position >= arguments.size())
    return false;
  const llvm::Regex ends_within_conversion("%[-+ #0-9.*]*l?\"$");
  const auto is_whole = [&](std::size_t at) {
    return tokens[at].is(tok::string_literal) &&
           !ends_within_conversion.match(file.preprocessor.getSpelling(tokens[at]));
  };
  if (!llvm::all_of(arguments[*position].parts, is_whole))
    return false;
  for (const std::size_t at : arguments[*position].parts) {
    const std::string written = file.preprocessor.getSpelling(tokens[at]);
    const std::string native = hcamp::msvc::native_format(written.c_str());
    if (native != written && !foreign.contains(tokens[at]))
      respell(tokens[at], native, file.preprocessor);
  }
  return true;
}

/// As in `__attribute__((format(printf, 1, 2)))`.
bool names_kind_of_format(const token_list& tokens, std::size_t at) {
  return tokens[at + 1].is(tok::comma) && tokens[at + 2].is(tok::numeric_constant) &&
         (is_name(tokens[at - 2], "format") || is_name(tokens[at - 2], "__format__"));
}

} // namespace

void rewrite_library_names(token_editor& file) {
  const token_list& tokens = file.tokens;
  llvm::StringSet<> replaced;
  for (const auto& identifier : file.preprocessor.getIdentifierTable())
    if (llvm::StringRef name = identifier.getKey(); name.consume_front(replacement_prefix))
      replaced.insert(name);
  const auto name_at = [&](std::size_t at) { return tokens[at].getIdentifierInfo()->getName(); };
  const auto uses = llvm::to_vector(llvm::make_filter_range(file.users, [&](std::size_t at) {
    return tokens[at].is(tok::identifier) && replaced.contains(name_at(at)) &&
           !names_kind_of_format(tokens, at);
  }));
  if (uses.empty())
    return;

  // If the program declares such a name too, all of its uses change alike and keep their meaning.
  const std::vector<scope_kind> scopes = scopes_of(tokens);
  llvm::StringSet<> declared;
  for (const std::size_t at : uses)
    if (scopes[at] != scope_kind::other &&
        !tokens[at - 1].isOneOf(tok::coloncolon, tok::equal, tok::period, tok::arrow))
      declared.insert(name_at(at));
  linux_code foreign(file.preprocessor);
  for (const std::size_t at : uses)
    if (declared.contains(name_at(at)) ||
        (!is_member(tokens, at) && !translate_format(file, at, foreign)))
      file.rename(at, (replacement_prefix + name_at(at)).str());
}

} // namespace hcamp::compiler::msvc

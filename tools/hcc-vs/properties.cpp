#include "properties.h"

#include "failure.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>

namespace hcamp::vs {
namespace {

/// Encloses a call that has no value here. Most properties never matter, so that is no error yet.
constexpr char unknown_mark = '\1';

using argument_list = std::vector<std::string>;

bool is_quote(char letter) { return llvm::StringRef("'\"`").contains(letter); }

/// Takes `(a, 'b')` from the start of `text`, if it is there.
argument_list take_arguments(llvm::StringRef& text, const value_table& properties) {
  argument_list arguments;
  if (!text.starts_with('('))
    return arguments;
  llvm::StringRef rest = text.slice(1, length_of_group(text) - 1);
  text = text.drop_front(rest.size() + 2);
  while (!(rest = rest.ltrim()).empty()) {
    std::size_t end = 0;
    while (end < rest.size() && rest[end] != ',')
      end += is_quote(rest[end]) || rest[end] == '(' ? length_of_group(rest.substr(end)) : 1;
    const llvm::StringRef word = rest.take_front(end).rtrim();
    const bool is_quoted = word.size() > 1 && is_quote(word.front());
    arguments.push_back(
        plain(expand(is_quoted ? word.drop_front().drop_back() : word, properties)));
    rest = rest.substr(end + 1);
  }
  return arguments;
}

std::optional<std::string> call_static(llvm::StringRef name, const argument_list& arguments,
                                       const value_table& properties) {
  if (arguments.empty())
    return std::nullopt;
  const path project = properties.text("MSBuildProjectDirectory");
  if (name == "getdirectorynameoffileabove" && arguments.size() == 2)
    return locate_above(locate(project, arguments[0]), arguments[1]).parent_path();
  if (name == "getpathoffileabove")
    return locate_above(locate(project, arguments.size() == 2
                                            ? arguments[1]
                                            : properties.text("MSBuildThisFileDirectory")),
                        arguments[0]);
  std::string joined = llvm::join(arguments, "/");
  const bool is_folder = joined.ends_with('/') || joined.ends_with('\\');
  if (name == "combine")
    return joined;
  if (name == "ensuretrailingslash")
    return is_folder ? joined : joined + '/';
  if (name == "getfullpath" || name == "normalizepath" || name == "normalizedirectory")
    return locate(project, joined).string() + (is_folder || name.ends_with("directory") ? "/" : "");
  return std::nullopt;
}

std::optional<std::string> call_method(llvm::StringRef text, llvm::StringRef name,
                                       const argument_list& arguments) {
  const auto truth = [](bool holds) { return holds ? "True" : "False"; };
  if (name == "tolower" || name == "tolowerinvariant")
    return text.lower();
  if (name == "toupper" || name == "toupperinvariant")
    return text.upper();
  if (name == "trim" && arguments.empty())
    return text.trim().str();
  if (arguments.empty() || arguments[0].empty())
    return std::nullopt;
  if (name == "contains")
    return truth(text.contains(arguments[0]));
  if (name == "startswith")
    return truth(text.starts_with(arguments[0]));
  if (name == "endswith")
    return truth(text.ends_with(arguments[0]));
  if (name == "replace" && arguments.size() == 2)
    return llvm::join(llvm::split(text, arguments[0]), arguments[1]);
  return std::nullopt;
}

llvm::StringRef take_name(llvm::StringRef& text) {
  const llvm::StringRef name = text.take_until([](char c) { return c == '.' || c == '('; });
  text = text.drop_front(name.size());
  return name;
}

std::string stored_value(llvm::StringRef name, const value_table& values) {
  const auto found = values.find(name.str());
  return found != values.end() ? found->second : "";
}

/// Reads what is between `$(` and `)`: a name or a static call, and then calls of methods.
std::optional<std::string> value_of(llvm::StringRef text, const value_table& properties) {
  if (text.find_first_of(".[") == llvm::StringRef::npos)
    return stored_value(text, properties);
  std::optional<std::string> value;
  if (text.starts_with('[')) {
    text = text.split("::").second;
    const std::string name = take_name(text).lower();
    value = call_static(name, take_arguments(text, properties), properties);
  } else {
    value = properties.text(take_name(text).str());
  }
  while (value && text.consume_front(".")) {
    const std::string name = take_name(text).lower();
    value = call_method(*value, name, take_arguments(text, properties));
  }
  return value && text.empty() ? std::optional(escaped(*value)) : std::nullopt;
}

std::string value_or_mark(llvm::StringRef reference, const value_table& properties) {
  std::string mark = unknown_mark + escaped(reference) + unknown_mark;
  try {
    return value_of(reference.drop_front(2).drop_back().trim(), properties).value_or(mark);
  } catch (const unsupported&) {
    return mark;
  }
}

/// The position after the group, or npos if it does not end.
std::size_t end_of_group(llvm::StringRef text) {
  const bool is_quoted = is_quote(text.front());
  for (std::size_t at = 1; at < text.size();) {
    if (text[at] == (is_quoted ? text.front() : ')'))
      return at + 1;
    const bool opens =
        is_quoted ? text[at] == '(' && text[at - 1] == '$' : text[at] == '(' || is_quote(text[at]);
    at += opens ? std::min(end_of_group(text.substr(at)), text.size()) : 1;
  }
  return llvm::StringRef::npos;
}

} // namespace

std::string value_table::text(const std::string& name) const {
  return plain(stored_value(name, *this));
}

std::vector<std::string> value_table::list(const std::string& name) const {
  const std::string value = stored_value(name, *this);
  std::vector<std::string> entries;
  llvm::append_range(entries, llvm::map_range(entries_of(value), plain));
  return entries;
}

std::string escaped(llvm::StringRef text) {
  std::string result;
  for (const char letter : text)
    result += llvm::StringRef("%$@;*?").contains(letter) ? '%' + llvm::utohexstr(letter)
                                                         : std::string(1, letter);
  return result;
}

std::string plain(llvm::StringRef value) {
  if (value.contains(unknown_mark))
    throw unsupported("it uses the function " +
                      plain(value.split(unknown_mark).second.split(unknown_mark).first) +
                      ", which hcc-vs does not know; give that property a value with -p");
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    std::uint8_t code = 0;
    const bool is_escape = value[at] == '%' && at + 2 < value.size() &&
                           llvm::tryGetHexFromNibbles(value[at + 1], value[at + 2], code);
    text += is_escape ? static_cast<char>(code) : value[at];
    at += is_escape ? 2 : 0;
  }
  return text;
}

std::vector<llvm::StringRef> entries_of(llvm::StringRef value) {
  std::vector<llvm::StringRef> entries;
  for (const llvm::StringRef entry : llvm::split(value, ';'))
    if (!entry.trim().empty())
      entries.push_back(entry.trim());
  return entries;
}

std::string expand(llvm::StringRef text, const value_table& properties,
                   const value_table* metadata) {
  std::string result;
  while (!text.empty()) {
    const bool is_property = text.starts_with("$(");
    const std::size_t end = is_property || (metadata != nullptr && text.starts_with("%("))
                                ? end_of_group(text.drop_front())
                                : llvm::StringRef::npos;
    const llvm::StringRef part = text.take_front(end == llvm::StringRef::npos ? 1 : end + 1);
    text = text.drop_front(part.size());
    if (part.size() == 1)
      result += part;
    else if (is_property)
      result += value_or_mark(part, properties);
    else
      result += stored_value(part.slice(part.find_last_of("(.") + 1, end), *metadata);
  }
  return result;
}

std::size_t length_of_group(llvm::StringRef text) {
  const std::size_t end = end_of_group(text);
  if (end == llvm::StringRef::npos)
    throw bad_input("nothing closes " + text);
  return end;
}

} // namespace hcamp::vs

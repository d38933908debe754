/// \file
/// Wide text to and from UTF-8, whatever the program's locale is.
#pragma once

#include <string>
#include <type_traits>

// Both give the length of the result, for which `target` must have room.
extern "C" {
__attribute__((visibility("default"))) std::size_t
hcamp_msvc_narrow(const wchar_t* text, std::size_t length, char* target);
__attribute__((visibility("default"))) std::size_t
hcamp_msvc_widen(const char* bytes, std::size_t length, wchar_t* target);
}

namespace hcamp {
namespace msvc {

inline std::string narrow(const std::wstring& text) {
  const std::size_t most_bytes_a_letter = 4;
  std::string bytes(most_bytes_a_letter * text.size(), '\0');
  bytes.resize(hcamp_msvc_narrow(text.data(), text.size(), &bytes[0]));
  return bytes;
}

inline std::string narrow(const std::string& text) { return text; }

/// The plugin gives file streams members that take such a name.
template <class Text>
using if_wide_text =
    typename std::enable_if<std::is_convertible<const Text&, std::wstring>::value>::type;

/// A byte that is no part of a UTF-8 sequence stands for itself.
inline std::wstring widen(const std::string& bytes) {
  std::wstring text(bytes.size(), L'\0');
  text.resize(hcamp_msvc_widen(bytes.data(), bytes.size(), &text[0]));
  return text;
}

} // namespace msvc
} // namespace hcamp

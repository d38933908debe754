/// \file
/// Wide text to and from UTF-8, whatever the program's locale is.
#pragma once

#include <string>

namespace hcamp {
namespace msvc {

inline std::string narrow(const std::wstring& text) {
  std::string bytes;
  for (const wchar_t letter : text) {
    const unsigned code = std::char_traits<wchar_t>::to_int_type(letter);
    int rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes += static_cast<char>(rest == 0 ? code : (0xff80u >> rest) | (code >> 6 * rest));
    while (rest-- > 0)
      bytes += static_cast<char>(0x80 | ((code >> 6 * rest) & 0x3f));
  }
  return bytes;
}

/// A byte that is no part of a UTF-8 sequence stands for itself.
inline std::wstring widen(const std::string& bytes) {
  std::wstring text;
  for (std::size_t at = 0; at < bytes.size();) {
    const unsigned first = static_cast<unsigned char>(bytes[at++]);
    const std::size_t rest = first < 0xc0 ? 0 : first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
    unsigned code = first & (0x3fu >> rest);
    std::size_t taken = 0;
    for (; taken < rest && (bytes[at + taken] & 0xc0) == 0x80; ++taken)
      code = code << 6 | (bytes[at + taken] & 0x3f);
    const bool is_sequence = rest > 0 && taken == rest;
    text += static_cast<wchar_t>(is_sequence ? code : first);
    at += is_sequence ? rest : 0;
  }
  return text;
}

} // namespace msvc
} // namespace hcamp

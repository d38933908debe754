#include "../../msvc/detail/utf8.h"

#include <boost/nowide/utf/utf.hpp>

#include <string_view>

using utf8_coding = boost::nowide::utf::utf_traits<char>;

std::size_t hcamp_msvc_narrow(const wchar_t* text, std::size_t length, char* target) {
  char* end = target;
  for (const wchar_t letter : std::wstring_view(text, length))
    end = utf8_coding::encode(std::char_traits<wchar_t>::to_int_type(letter), end);
  return end - target;
}

std::size_t hcamp_msvc_widen(const char* bytes, std::size_t length, wchar_t* target) {
  std::size_t count = 0;
  for (const char *first = bytes, *next = bytes; first != bytes + length; first = next) {
    boost::nowide::utf::code_point letter = utf8_coding::decode(next, bytes + length);
    if (!boost::nowide::utf::is_valid_codepoint(letter)) {
      letter = static_cast<unsigned char>(*first);
      next = first + 1;
    }
    target[count++] = static_cast<wchar_t>(letter);
  }
  return count;
}

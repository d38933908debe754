/// \file
/// The scanf functions. Wide text is read as UTF-8, so that a stream takes both kinds in any order.

#include "forwarding.h"

#include "../../msvc/detail/argument_list.h"
#include "../../msvc/detail/c_library.h"
#include "../../msvc/detail/formats.h"
#include "../../msvc/detail/utf8.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

namespace __msvc {
namespace {

enum class buffers { trusted, sized };

/// One conversion of a format, with the plain text before it.
struct field {
  std::string lead;
  std::size_t width = 0; ///< 0 if there is none.
  std::string length;
  std::string conversion; ///< Empty at the end of the format.

  /// Conversions that store nothing count as plain text.
  static field take_from(std::string_view& format) {
    const auto take = [&](std::size_t count) {
      const std::string_view taken = format.substr(0, count);
      format.remove_prefix(taken.size());
      return std::string(taken);
    };
    for (field next;;) {
      next.lead += take(format.find('%'));
      const std::string_view start = format;
      take(1);
      const bool is_skipped = !take(format.starts_with('*') ? 1 : 0).empty();
      next.width = std::strtoull(take(format.find_first_not_of("0123456789")).c_str(), nullptr, 10);
      next.length = take(format.find_first_not_of("hlLjzt"));
      // A set may start with its own closing bracket.
      next.conversion = take(
          format.starts_with('[') ? format.find(']', format.starts_with("[^") ? 3 : 2) + 1 : 1);
      if (!is_skipped && next.conversion != "%")
        return next;
      next.lead += start.substr(0, start.size() - format.size());
    }
  }

  bool is_text() const { return conversion.find_first_of("sScC[") == 0; }
  bool is_terminated() const { return conversion.find_first_of("cC") != 0; }
  bool is_wide() const { return length == "l" || conversion.find_first_of("SC") == 0; }
};

/// Hands glibc one field at a time, since each buffer's capacity may end the scan.
class scanner {
public:
  explicit scanner(std::FILE* file) : file_(file) {}
  explicit scanner(const char* text) : text_(text) {}

  int scan(std::string_view format, std::va_list arguments, buffers kind) {
    __msvc_va_list targets(arguments);
    int stored = 0;
    while (!format.empty()) {
      const field next = field::take_from(format);
      if (!next.lead.empty() && !read(next.lead))
        break;
      if (next.conversion.empty())
        break;
      void* const target = va_arg(&*targets, void*);
      if (next.conversion == "n") {
        std::sscanf(std::to_string(consumed_).c_str(), ("%" + next.length + "d").c_str(), target);
        continue;
      }
      const bool has_capacity = next.is_text() && kind == buffers::sized;
      const std::size_t capacity = has_capacity ? va_arg(&*targets, unsigned) : SIZE_MAX;
      if (!(next.is_text() ? read_text(next, target, capacity)
                           : read(start_of(next.width) + next.length + next.conversion, target)))
        break;
      ++stored;
    }
    return stored == 0 && has_ended_ ? EOF : stored;
  }

private:
  static std::string start_of(std::size_t width) {
    return width == 0 ? "%" : "%" + std::to_string(width);
  }

  template <class... Target> bool read(const std::string& format, Target*... target) {
    const std::string counting = format + "%n";
    int count = -1;
    has_ended_ = (file_ != nullptr
                      ? std::fscanf(file_, counting.c_str(), target..., &count)
                      : std::sscanf(text_ + consumed_, counting.c_str(), target..., &count)) == EOF;
    consumed_ += std::max(count, 0);
    return count >= 0;
  }

  bool read_text(const field& next, void* target, std::size_t capacity) {
    // Spaces are skipped first, so that the count is the text's length.
    if (next.conversion.find_first_of("sS") == 0)
      read(" ");
    const std::size_t start = consumed_;
    const char* const conversion = !next.is_terminated()    ? "c"
                                   : next.conversion == "S" ? "s"
                                                            : next.conversion.c_str();
    // Reading ends with the first letter that does not fit. A wide one may have several bytes.
    std::size_t width = next.width;
    if (next.is_terminated() && !next.is_wide() && capacity != SIZE_MAX)
      width = std::min(width == 0 ? capacity : width, capacity);
    char* memory = nullptr;
    const bool has_text = read(start_of(width) + "m" + conversion, &memory);
    const std::unique_ptr<char, void (*)(void*)> owner(memory, std::free);
    if (!has_text)
      return false;
    const std::string text(memory, consumed_ - start);
    return next.is_wide() ? store(hcamp::msvc::widen(text), next, target, capacity)
                          : store(text, next, target, capacity);
  }

  template <class Char>
  static bool store(const std::basic_string<Char>& text, const field& next, void* target,
                    std::size_t capacity) {
    const std::size_t size = text.size() + (next.is_terminated() ? 1 : 0);
    if (size <= capacity) {
      std::copy_n(text.c_str(), size, static_cast<Char*>(target));
      return true;
    }
    std::fill_n(static_cast<Char*>(target), std::min<std::size_t>(capacity, 1), Char());
    errno = ENOMEM;
    return false;
  }

  std::FILE* file_ = nullptr;
  const char* text_ = nullptr; ///< Read if there is no file.
  std::size_t consumed_ = 0;
  bool has_ended_ = false;
};

std::string bytes_of(const std::string& text) { return text; }
std::string bytes_of(const std::wstring& text) { return hcamp::msvc::narrow(text); }

template <class Char>
int scan_file(std::FILE* file, const Char* format, std::va_list targets, buffers kind) {
  flockfile(file);
  const int stored =
      scanner(file).scan(bytes_of(hcamp::msvc::native_format(format)), targets, kind);
  funlockfile(file);
  return stored;
}

template <class Char>
int scan_text(const Char* text, const Char* format, std::va_list targets, buffers kind) {
  const std::string native = bytes_of(hcamp::msvc::native_format(format));
  if constexpr (sizeof(Char) == 1)
    return scanner(text).scan(native, targets, kind);
  else
    return scanner(bytes_of(text).c_str()).scan(native, targets, kind);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HCAMP_SCAN_FUNCTIONS(from_input, from_file, from_text, Char, kind)                         \
  int __msvc_v##from_input(const Char* format, std::va_list targets) {                             \
    return scan_file(stdin, format, targets, kind);                                                \
  }                                                                                                \
  int __msvc_v##from_file(std::FILE* file, const Char* format, std::va_list targets) {             \
    return scan_file(file, format, targets, kind);                                                 \
  }                                                                                                \
  int __msvc_v##from_text(const Char* text, const Char* format, std::va_list targets) {            \
    return scan_text(text, format, targets, kind);                                                 \
  }                                                                                                \
  int __msvc_##from_input(const Char* format, ...) {                                               \
    HCAMP_FORWARD_TO(__msvc_v##from_input, format);                                                \
  }                                                                                                \
  int __msvc_##from_file(std::FILE* file, const Char* format, ...) {                               \
    HCAMP_FORWARD_TO(__msvc_v##from_file, file, format);                                           \
  }                                                                                                \
  int __msvc_##from_text(const Char* text, const Char* format, ...) {                              \
    HCAMP_FORWARD_TO(__msvc_v##from_text, text, format);                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)
HCAMP_SCAN_FUNCTIONS(scanf, fscanf, sscanf, char, buffers::trusted)
HCAMP_SCAN_FUNCTIONS(wscanf, fwscanf, swscanf, wchar_t, buffers::trusted)
HCAMP_SCAN_FUNCTIONS(scanf_s, fscanf_s, sscanf_s, char, buffers::sized)
HCAMP_SCAN_FUNCTIONS(wscanf_s, fwscanf_s, swscanf_s, wchar_t, buffers::sized)
#undef HCAMP_SCAN_FUNCTIONS

} // namespace __msvc

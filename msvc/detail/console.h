/// \file
/// A console that takes wide and narrow text in any order, and the commands `pause` and `cls`.
#pragma once

#include "utf8.h"

#include <cstdio>
#include <cstdlib>
#include <iostream>

#include <strings.h>

namespace hcamp {
namespace msvc {

/// glibc lets a stream take only the kind of text that it was given first, so wide text goes to it
/// as UTF-8.
class utf8_buffer final : public std::wstreambuf {
public:
  explicit utf8_buffer(std::FILE* file) : file_(file) {}

private:
  std::streamsize xsputn(const wchar_t* text, std::streamsize count) override {
    const std::string bytes = narrow(std::wstring(text, text + count));
    return std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size() ? count : 0;
  }
  int_type overflow(int_type letter) override {
    const wchar_t text = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&text, 1) == 1 ? traits_type::not_eof(letter)
                                                                 : traits_type::eof();
  }
  int sync() override { return std::fflush(file_); }

  std::FILE* file_;
};

/// The buffers are never destroyed, since static destructors may print.
inline bool share_console() {
  static utf8_buffer* const output = new utf8_buffer(stdout);
  static utf8_buffer* const errors = new utf8_buffer(stderr);
  static const bool is_shared =
      (std::wcout.rdbuf(output), std::wcerr.rdbuf(errors), std::wclog.rdbuf(errors), true);
  return is_shared;
}

static const bool is_console_shared = share_console();

inline int run_command(const char* command) {
  if (command != nullptr && ::strncasecmp(command, "pause", 5) == 0 &&
      (command[5] == 0 || command[5] == ' ' || command[5] == '>')) {
    if (command[5] == 0)
      std::puts("Press Enter to continue . . .");
    std::fflush(stdout);
    std::getchar();
    return 0;
  }
  std::fflush(stdout);
  return std::system(
      command != nullptr && ::strcasecmp(command, "cls") == 0 ? "test ! -t 1 || clear" : command);
}

} // namespace msvc
} // namespace hcamp

// The plugin turns calls of `system` into this.
inline int __hcamp_system(const char* command) { return hcamp::msvc::run_command(command); }
namespace std {
using ::__hcamp_system;
} // namespace std

#include "updated_text.h"

#include <cstring>

#include <unistd.h>

namespace __msvc {
namespace {

ssize_t read_lines(void* cookie, char* text, std::size_t capacity) {
  auto* const file = static_cast<std::FILE*>(cookie);
  std::size_t count = 0;
  for (int letter = 0; count < capacity && (letter = std::getc(file)) != EOF; ++count) {
    if (letter == '\r') {
      const int next = std::getc(file);
      if (next == '\n')
        letter = next;
      else
        std::ungetc(next, file);
    }
    text[count] = static_cast<char>(letter);
  }
  return std::ferror(file) != 0 ? -1 : static_cast<ssize_t>(count);
}

ssize_t write_lines(void* cookie, const char* text, std::size_t count) {
  auto* const file = static_cast<std::FILE*>(cookie);
  std::fseek(file, 0, SEEK_CUR);
  for (std::size_t at = 0; at < count; ++at) {
    if (text[at] == '\n')
      std::putc('\r', file);
    std::putc(text[at], file);
  }
  return std::fflush(file) == 0 && std::ferror(file) == 0 ? static_cast<ssize_t>(count) : 0;
}

int seek_in_lines(void* cookie, off64_t* position, int origin) {
  auto* const file = static_cast<std::FILE*>(cookie);
  if (std::fseek(file, *position, origin) != 0)
    return -1;
  // glibc steps back over a "\n" that scanf has looked at as if it were one byte.
  char around[2];
  if (pread(fileno(file), around, 2, std::ftell(file) - 1) == 2 &&
      std::memcmp(around, "\r\n", 2) == 0)
    std::fseek(file, -1, SEEK_CUR);
  *position = std::ftell(file);
  return 0;
}

int close_lines(void* cookie) { return std::fclose(static_cast<std::FILE*>(cookie)); }

} // namespace

std::FILE* open_translated(std::FILE* file, const char* mode) {
  std::FILE* const stream =
      fopencookie(file, mode, {read_lines, write_lines, seek_in_lines, close_lines});
  if (stream == nullptr) {
    std::fclose(file);
    return nullptr;
  }
  // With a buffer, glibc would count positions in translated letters.
  std::setvbuf(stream, nullptr, _IONBF, 0);
  // For fileno, and for file streams, which use only the descriptor.
  stream->_fileno = fileno(file);
  return stream;
}

} // namespace __msvc

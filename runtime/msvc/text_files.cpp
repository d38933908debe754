/// \file
/// Windows' text mode. File streams read a descriptor directly, so the descriptor itself is turned
/// to a copy in memory that has Linux's line ends.

#include "updated_text.h"

#include "../../msvc/detail/c_library.h"
#include "../../msvc/detail/paths.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

// glibc's other name for its fopen, which programs replace.
extern "C" std::FILE* _IO_fopen(const char* path, const char* mode);

namespace __msvc {
namespace {

/// What is left to read of a regular file.
class mapped_file {
public:
  explicit mapped_file(int descriptor) {
    struct stat status = {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
      return;
    void* const start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED)
      return;
    whole_ = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
    text = whole_.substr(std::min<std::size_t>(lseek(descriptor, 0, SEEK_CUR), whole_.size()));
  }
  mapped_file(const mapped_file&) = delete;
  mapped_file& operator=(const mapped_file&) = delete;
  ~mapped_file() {
    if (!whole_.empty())
      munmap(const_cast<char*>(whole_.data()), whole_.size());
  }

  /// Linux's libraries open binary files with no "b", and zeros tell those apart.
  bool has_windows_lines() const {
    return text.find('\0') == text.npos && text.find("\r\n") != text.npos;
  }

  std::string_view text;

private:
  std::string_view whole_;
};

/// Gives false, with errno set, if there is no room for the copy.
bool read_as_text(int descriptor) {
  const mapped_file file(descriptor);
  if (!file.has_windows_lines())
    return true;
  std::FILE* const copy = fdopen(memfd_create("text", MFD_CLOEXEC), "w");
  if (copy == nullptr)
    return false;
  constexpr char end_of_text = 0x1a;
  for (std::string_view rest = file.text.substr(0, file.text.find(end_of_text)); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find("\r\n"));
    std::fwrite(line.data(), 1, line.size(), copy);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  const bool is_copied = std::fflush(copy) == 0 && std::ferror(copy) == 0 &&
                         lseek(fileno(copy), 0, SEEK_SET) == 0 &&
                         dup2(fileno(copy), descriptor) >= 0;
  std::fclose(copy);
  return is_copied;
}

std::FILE* in_mode(std::FILE* file, const char* mode) {
  if (file == nullptr || mode[0] != 'r' || std::strpbrk(mode, "b+") != nullptr ||
      read_as_text(fileno(file)))
    return file;
  std::fclose(file);
  errno = ENOMEM;
  return nullptr;
}

std::string path_on_disk(const char* path) {
  return hcamp::msvc::exists(path) ? path : hcamp::msvc::native_path("", path);
}

} // namespace

std::FILE* __msvc_fopen(const char* path, const char* mode) {
  std::FILE* const file = _IO_fopen(path_on_disk(path).c_str(), mode);
  const bool updates_text = std::strchr(mode, '+') != nullptr && std::strchr(mode, 'b') == nullptr;
  if (file != nullptr && updates_text && mapped_file(fileno(file)).has_windows_lines())
    return open_translated(file, mode[0] == 'a' ? "a+" : "r+");
  return in_mode(file, mode);
}

std::FILE* __msvc_freopen(const char* path, const char* mode, std::FILE* file) {
  return in_mode(std::freopen(path != nullptr ? path_on_disk(path).c_str() : nullptr, mode, file),
                 mode);
}

void __hcamp_set_input_mode(int is_text) {
  static const int as_given =
      mapped_file(STDIN_FILENO).has_windows_lines() ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : -1;
  // A change of mode would lose the position, so none follows the first read.
  static const off_t start = lseek(as_given, 0, SEEK_CUR);
  static bool was_text = false;
  if (as_given < 0 || stdin->_IO_read_base != nullptr || lseek(as_given, 0, SEEK_CUR) != start ||
      std::exchange(was_text, is_text != 0) == (is_text != 0))
    return;
  dup2(as_given, STDIN_FILENO);
  if (is_text != 0)
    read_as_text(STDIN_FILENO);
}

int __hcamp_has_windows_lines(const char* path) {
  const int descriptor = open(path_on_disk(path).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const mapped_file file(descriptor);
  close(descriptor);
  return file.has_windows_lines() && !file.text.ends_with('\r') ? 1 : 0;
}

} // namespace __msvc

/// \file
/// Diverts standard output or standard error, so that a test can read what kernels print.
#pragma once

#include <cstdio>
#include <string>

#include <sys/mman.h>
#include <unistd.h>

namespace support {

/// What goes to the stream while the action runs. The action must not throw.
template <class Action> std::string printed_by(std::FILE* stream, const Action& action) {
  std::fflush(stream);
  const int original = dup(fileno(stream));
  const int file = memfd_create("captured", 0);
  dup2(file, fileno(stream));
  action();
  std::fflush(stream);
  dup2(original, fileno(stream));
  close(original);
  std::string text(lseek(file, 0, SEEK_END), '\0');
  text.resize(pread(file, text.data(), text.size(), 0));
  close(file);
  return text;
}

/// The message of the exception that the action throws, or nothing.
template <class Exception, class Action> std::string thrown_by(const Action& action) {
  try {
    action();
  } catch (const Exception& failure) {
    return failure.what();
  }
  return "";
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

} // namespace support

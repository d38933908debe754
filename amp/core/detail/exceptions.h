/// \file
/// The exception classes of both dialects, and the step from a runtime status to one of them.
#pragma once

#include <hcamp/runtime.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <stdexcept>
#include <string>

namespace hcamp {
namespace detail {

// The HRESULT values that programs written for Windows compare with.
constexpr std::int32_t code_failed = static_cast<std::int32_t>(0x80004005);
constexpr std::int32_t code_invalid_argument = static_cast<std::int32_t>(0x80070057);
constexpr std::int32_t code_out_of_memory = static_cast<std::int32_t>(0x8007000E);
constexpr std::int32_t code_device_removed = static_cast<std::int32_t>(0x887A0005);

} // namespace detail

// Visible even under -fvisibility=hidden, so that one library catches what another throws.
#pragma GCC visibility push(default)

/// The base of everything that the library throws.
class runtime_exception : public std::exception {
public:
  runtime_exception(const char* message, std::int32_t code)
      // NOLINTNEXTLINE(bugprone-throw-keyword-missing): message_ only holds the text.
      : message_(message != nullptr ? message : ""), code_(code) {}
  explicit runtime_exception(std::int32_t code) : runtime_exception("runtime_exception", code) {}

  const char* what() const noexcept override { return message_.what(); }
  /// An HRESULT: E_INVALIDARG, E_OUTOFMEMORY or E_FAIL.
  std::int32_t get_error_code() const noexcept { return code_; }

private:
  std::runtime_error message_; ///< A string that can be copied without throwing.
  std::int32_t code_;
};

/// A launch had a length that is not positive or, in C++ AMP, a tile that does not divide it.
class invalid_compute_domain : public runtime_exception {
public:
  invalid_compute_domain() : invalid_compute_domain("invalid_compute_domain") {}
  explicit invalid_compute_domain(const char* message)
      : runtime_exception(message, detail::code_failed) {}
};

/// An allocation failed. Existing data is intact, and the program can go on.
class out_of_memory : public runtime_exception {
public:
  out_of_memory() : out_of_memory("out_of_memory") {}
  explicit out_of_memory(const char* message)
      : runtime_exception(message, detail::code_out_of_memory) {}
};

/// The accelerator cannot do what was asked, though another one might.
class unsupported_feature : public runtime_exception {
public:
  unsupported_feature() : unsupported_feature("unsupported_feature") {}
  explicit unsupported_feature(const char* message)
      : runtime_exception(message, detail::code_failed) {}
};

/// An object was used that holds nothing, such as a default-constructed task.
class uninitialized_object : public runtime_exception {
public:
  uninitialized_object() : uninitialized_object("uninitialized_object") {}
  explicit uninitialized_object(const char* message)
      : runtime_exception(message, detail::code_failed) {}
};

/// The device has failed, and data that only it held is lost.
class accelerator_view_removed : public runtime_exception {
public:
  explicit accelerator_view_removed(std::int32_t reason)
      : accelerator_view_removed("accelerator_view_removed", reason) {}
  accelerator_view_removed(const char* message, std::int32_t reason)
      : runtime_exception(message, detail::code_failed), reason_(reason) {}

  std::int32_t get_view_removed_reason() const noexcept { return reason_; }

private:
  std::int32_t reason_;
};

#pragma GCC visibility pop

namespace detail {

[[noreturn]] __attribute__((cold, noinline)) inline void throw_status(hcamp_status status) {
  const char* const message = hcamp_last_error();
  switch (status) {
  case HCAMP_INVALID_ARGUMENT:
    throw runtime_exception(message, code_invalid_argument);
  case HCAMP_INVALID_DOMAIN:
    throw invalid_compute_domain(message);
  case HCAMP_OUT_OF_MEMORY:
    throw out_of_memory(message);
  case HCAMP_UNSUPPORTED:
    throw unsupported_feature(message);
  case HCAMP_DEVICE_LOST:
    throw accelerator_view_removed(message, code_device_removed);
  default:
    throw runtime_exception(message, code_failed);
  }
}

inline void throw_if_failed(hcamp_status status) {
  if (status != HCAMP_OK)
    throw_status(status);
}

/// Takes a format, since sums of std::string would add a tenth to a small program's compile time.
[[noreturn]] __attribute__((cold, format(printf, 1, 2))) inline void
throw_invalid_argument(const char* format, ...) {
  char message[2048] = "hcamp: ";
  const std::size_t used = std::strlen(message);
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(message + used, sizeof message - used, format, values);
  va_end(values);
  throw runtime_exception(message, code_invalid_argument);
}

} // namespace detail
} // namespace hcamp

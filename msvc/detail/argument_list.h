/// \file
/// Windows' va_list is a pointer, so a copy or a callee's parameter moves on by itself. Linux's is
/// an array, which every callee uses up.
#pragma once

#include <cstddef>
#include <cstring>

namespace hcamp {
namespace msvc {

/// What Linux's va_list is as a parameter.
using native_list = decltype(+*static_cast<__builtin_va_list*>(nullptr));

} // namespace msvc
} // namespace hcamp

/// Its own copy constructor makes calls pass its address, as C and Linux's libraries expect.
class __msvc_va_list {
public:
  __msvc_va_list() = default;
  __msvc_va_list(hcamp::msvc::native_list source) : state_() {
    if (source != nullptr)
      *state_ = *source;
  }
  __msvc_va_list(const __msvc_va_list& source) : __msvc_va_list(source.state_) {}
  __msvc_va_list& operator=(const __msvc_va_list&) = default;

  operator hcamp::msvc::native_list() const { return state_; }

  /// False once a null pointer is assigned.
  explicit operator bool() const {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    return std::memcmp(state_, __msvc_va_list(nullptr).state_, sizeof state_) != 0;
  }
  bool operator==(std::nullptr_t) const { return !*this; }
  bool operator!=(std::nullptr_t) const { return static_cast<bool>(*this); }

private:
  mutable __builtin_va_list state_;
};

namespace std {
using ::__msvc_va_list;
} // namespace std

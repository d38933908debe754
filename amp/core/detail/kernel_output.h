/// \file
/// Writes printf-like messages from a kernel to a log, which the host formats later.
#pragma once

#include <hcamp/core/detail/restrictions.h>
#include <hcamp/kernel_log.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

/// The log of the running launch. Only a kernel that calls this, or that can stop, is given one.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" HCAMP_AMP __attribute__((const)) hcamp_log* __hcamp_log() noexcept;

namespace hcamp {
namespace detail {

/// One argument of a message, or its format.
class log_argument {
public:
  template <class T, typename std::enable_if<std::is_integral<T>::value || std::is_enum<T>::value,
                                             int>::type = 0>
  HCAMP_CPU_AMP log_argument(T number)
      : item_{std::is_signed<decltype(+number)>::value ? HCAMP_LOG_SIGNED : HCAMP_LOG_UNSIGNED,
              sizeof(+number), 0, static_cast<std::uint64_t>(number)} {}

  HCAMP_CPU_AMP log_argument(double number)
      : item_{HCAMP_LOG_DOUBLE, sizeof number, 0, __builtin_bit_cast(std::uint64_t, number)} {}

  HCAMP_CPU_AMP log_argument(const volatile void* address)
      : log_argument(reinterpret_cast<std::uintptr_t>(address)) {}

  HCAMP_CPU_AMP log_argument(std::nullptr_t) : log_argument(std::uintptr_t{0}) {}

  HCAMP_CPU_AMP log_argument(const char* text, hcamp_log_item_kind kind = HCAMP_LOG_STRING)
      : log_argument(reinterpret_cast<std::uintptr_t>(text)) {
    item_.kind = static_cast<std::uint16_t>(kind);
    text_ = text != nullptr ? text : "(null)";
#pragma nounroll
    while (text_[length_++] != '\0') {
    }
    constexpr std::uint32_t step = alignof(hcamp_log_item);
    item_.text_bytes = (length_ + step - 1) / step * step;
  }

  HCAMP_CPU_AMP std::uint64_t bytes() const { return sizeof item_ + item_.text_bytes; }

  /// Gives the place for the next item.
  HCAMP_CPU_AMP char* write(char* place) const {
    *reinterpret_cast<hcamp_log_item*>(place) = item_;
#pragma nounroll
    for (std::uint32_t i = 0; i < length_; ++i)
      place[sizeof item_ + i] = text_[i];
    return place + bytes();
  }

private:
  hcamp_log_item item_;
  const char* text_ = nullptr;
  std::uint32_t length_ = 0;
};

/// Gives false if the log has no room for the message.
template <class... Arguments>
HCAMP_CPU_AMP bool write_message(hcamp_log* log, hcamp_log_item_kind kind, const char* format,
                                 const Arguments&... arguments) {
  const log_argument items[] = {log_argument(format, kind), log_argument(arguments)...};
  std::uint64_t bytes = 0;
  for (const log_argument& item : items)
    bytes += item.bytes();
  const std::uint64_t start = __atomic_fetch_add(&log->requested, bytes, __ATOMIC_RELAXED);
  if (start + bytes > log->capacity) {
    __atomic_fetch_add(&log->lost, 1, __ATOMIC_RELAXED);
    return false;
  }
  char* place = reinterpret_cast<char*>(log + 1) + start;
  for (const log_argument& item : items)
    place = item.write(place);
  __atomic_fetch_add(&log->written, bytes, __ATOMIC_RELAXED);
  return true;
}

} // namespace detail
} // namespace hcamp

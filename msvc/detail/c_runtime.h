/// \file
/// Microsoft's additions to stdlib.h, malloc.h, float.h and time.h.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <ctime>

using errno_t = int;
using rsize_t = std::size_t;

namespace hcamp {
namespace msvc {

/// The `_s` functions end the program if a buffer is too small.
inline void require_room(bool has_room, const char* function) {
  if (!has_room) {
    std::fprintf(stderr, "hcamp: the buffer given to %s is too small.\n", function);
    std::abort();
  }
}

} // namespace msvc
} // namespace hcamp

#define _MAX_PATH 260
#define _MAX_DRIVE 3
#define _MAX_DIR 256
#define _MAX_FNAME 256
#define _MAX_EXT 256
#define _alloca(size) __builtin_alloca(size)
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define __max(a, b) ((a) > (b) ? (a) : (b))

inline void* _aligned_malloc(std::size_t size, std::size_t alignment) {
  void* memory = nullptr;
  return ::posix_memalign(&memory, __max(alignment, sizeof memory), size) == 0 ? memory : nullptr;
}
inline void _aligned_free(void* memory) { std::free(memory); }

inline void* _malloca(std::size_t size) { return std::malloc(size); }
inline void _freea(void* memory) { std::free(memory); }

inline int _isnan(double value) { return __builtin_isnan(value); }
inline int _finite(double value) { return __builtin_isfinite(value); }
inline double _hypot(double x, double y) { return __builtin_hypot(x, y); }
inline double _copysign(double value, double sign) { return __builtin_copysign(value, sign); }

inline errno_t rand_s(unsigned* number) {
  *number = ::arc4random();
  return 0;
}

inline errno_t ctime_s(char* text, std::size_t capacity, const std::time_t* time) {
  hcamp::msvc::require_room(capacity >= 26, "ctime_s");
  return ::ctime_r(time, text) != nullptr ? 0 : errno;
}
inline errno_t asctime_s(char* text, std::size_t capacity, const std::tm* parts) {
  hcamp::msvc::require_room(capacity >= 26, "asctime_s");
  // NOLINTNEXTLINE(bugprone-unsafe-functions): the room is checked, and strftime heeds the locale.
  return ::asctime_r(parts, text) != nullptr ? 0 : errno;
}
inline errno_t localtime_s(std::tm* parts, const std::time_t* time) {
  return ::localtime_r(time, parts) != nullptr ? 0 : errno;
}
inline errno_t gmtime_s(std::tm* parts, const std::time_t* time) {
  return ::gmtime_r(time, parts) != nullptr ? 0 : errno;
}

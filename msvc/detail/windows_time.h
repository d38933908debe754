/// \file
/// The clocks of windows.h, for C and C++.
#pragma once

#include "windows_types.h"

#include <time.h>

#ifdef __cplusplus
#define HCAMP_INLINE inline
#else
#define HCAMP_INLINE static inline
#endif

typedef struct _SYSTEMTIME {
  WORD wYear, wMonth, wDayOfWeek, wDay, wHour, wMinute, wSecond, wMilliseconds;
} SYSTEMTIME, *LPSYSTEMTIME;

/// Windows 10's 10 MHz. Programs multiply counts by a million, which a finer unit would overflow.
HCAMP_INLINE BOOL QueryPerformanceFrequency(LARGE_INTEGER* frequency) {
  frequency->QuadPart = 10000000;
  return TRUE;
}
HCAMP_INLINE BOOL QueryPerformanceCounter(LARGE_INTEGER* count) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  count->QuadPart = now.tv_sec * 10000000 + now.tv_nsec / 100;
  return TRUE;
}

HCAMP_INLINE ULONGLONG GetTickCount64(void) {
  LARGE_INTEGER count;
  QueryPerformanceCounter(&count);
  return (ULONGLONG)count.QuadPart / 10000;
}
HCAMP_INLINE DWORD GetTickCount(void) { return (DWORD)GetTickCount64(); }
HCAMP_INLINE DWORD timeGetTime(void) { return GetTickCount(); }

/// The clocks are always finer than these could ask for.
HCAMP_INLINE UINT timeBeginPeriod(UINT period) { return period == 0; }
HCAMP_INLINE UINT timeEndPeriod(UINT period) { return period == 0; }

HCAMP_INLINE void Sleep(DWORD milliseconds) {
  struct timespec rest = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  while (nanosleep(&rest, &rest) != 0) {
  }
}

HCAMP_INLINE void __hcamp_calendar(SYSTEMTIME* out,
                                   struct tm* (*split)(const time_t*, struct tm*)) {
  struct timespec now;
  struct tm parts;
  clock_gettime(CLOCK_REALTIME, &now);
  split(&now.tv_sec, &parts);
  const SYSTEMTIME result = {(WORD)(parts.tm_year + 1900), (WORD)(parts.tm_mon + 1),
                             (WORD)parts.tm_wday,          (WORD)parts.tm_mday,
                             (WORD)parts.tm_hour,          (WORD)parts.tm_min,
                             (WORD)parts.tm_sec,           (WORD)(now.tv_nsec / 1000000)};
  *out = result;
}
HCAMP_INLINE void GetLocalTime(SYSTEMTIME* time) { __hcamp_calendar(time, localtime_r); }
HCAMP_INLINE void GetSystemTime(SYSTEMTIME* time) { __hcamp_calendar(time, gmtime_r); }

#undef HCAMP_INLINE

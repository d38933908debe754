/// \file
/// The part of the Windows API that console programs use.
#pragma once
#pragma hcamp_ignore_user_macros

#include "detail/windows_types.h"

#include <chrono>
#include <string>
#include <thread>

// unistd.h is left out, since its names, such as `link`, `pause` and `read`, are free on Windows.
#include <sys/syscall.h>
extern "C" long syscall(long number, ...) noexcept;

namespace hcamp {
namespace msvc {

template <class Unit> long long clock_in() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<Unit>(now).count();
}

/// Windows 10's 10 MHz. Programs multiply counts by a million, which a finer unit would overflow.
using performance_tick = std::chrono::duration<long long, std::ratio<1, 10000000>>;

inline std::string program_path() {
  const std::unique_ptr<char, void (*)(void*)> path(::realpath("/proc/self/exe", nullptr),
                                                    std::free);
  std::string text = path ? path.get() : "";
  // Programs cut the name off at the last backslash. fopen and file streams read it as a slash.
  std::replace(text.begin(), text.end(), '/', '\\');
  return text;
}

/// Gives the length, or the capacity if the text was cut.
template <class Char> DWORD give_text(const std::basic_string<Char>& text, Char* out, DWORD size) {
  if (size > 0)
    out[text.copy(out, size - 1)] = 0;
  return text.size() < size ? static_cast<DWORD>(text.size()) : size;
}

template <class T> struct same {
  using type = T;
};

template <class A, class B>
using either = typename std::decay<decltype(true ? std::declval<A>() : std::declval<B>())>::type;

} // namespace msvc
} // namespace hcamp

inline BOOL QueryPerformanceCounter(LARGE_INTEGER* count) {
  count->QuadPart = hcamp::msvc::clock_in<hcamp::msvc::performance_tick>();
  return TRUE;
}
inline BOOL QueryPerformanceFrequency(LARGE_INTEGER* frequency) {
  frequency->QuadPart = hcamp::msvc::performance_tick::period::den;
  return TRUE;
}
inline ULONGLONG GetTickCount64() { return hcamp::msvc::clock_in<std::chrono::milliseconds>(); }
inline DWORD GetTickCount() { return static_cast<DWORD>(GetTickCount64()); }
inline DWORD timeGetTime() { return GetTickCount(); }
inline void Sleep(DWORD milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

inline DWORD GetCurrentThreadId() { return static_cast<DWORD>(::syscall(SYS_gettid)); }
inline DWORD GetCurrentProcessId() { return static_cast<DWORD>(::syscall(SYS_getpid)); }

/// The only module is the program itself.
inline DWORD GetModuleFileNameA(HMODULE /*module*/, char* path, DWORD size) {
  return hcamp::msvc::give_text(hcamp::msvc::program_path(), path, size);
}
inline DWORD GetModuleFileNameW(HMODULE /*module*/, wchar_t* path, DWORD size) {
  return hcamp::msvc::give_text(hcamp::msvc::widen(hcamp::msvc::program_path()), path, size);
}
inline void OutputDebugStringA(const char* text) { std::fputs(text, stderr); }
inline void OutputDebugStringW(const wchar_t* text) { fwprintf_s(stderr, L"%s", text); }

// Overloads, so that they work whether or not the project's UNICODE is passed on.
inline DWORD GetModuleFileName(HMODULE module, char* path, DWORD size) {
  return GetModuleFileNameA(module, path, size);
}
inline DWORD GetModuleFileName(HMODULE module, wchar_t* path, DWORD size) {
  return GetModuleFileNameW(module, path, size);
}
inline void OutputDebugString(const char* text) { OutputDebugStringA(text); }
inline void OutputDebugString(const wchar_t* text) { OutputDebugStringW(text); }

// Templates, as Windows has overloads for the unsigned and the 64-bit types too.
template <class T> T InterlockedIncrement(volatile T* target) {
  return __atomic_add_fetch(target, 1, __ATOMIC_SEQ_CST);
}
template <class T> T InterlockedDecrement(volatile T* target) {
  return __atomic_sub_fetch(target, 1, __ATOMIC_SEQ_CST);
}
template <class T>
T InterlockedExchange(volatile T* target, typename hcamp::msvc::same<T>::type value) {
  return __atomic_exchange_n(target, value, __ATOMIC_SEQ_CST);
}
template <class T>
T InterlockedExchangeAdd(volatile T* target, typename hcamp::msvc::same<T>::type value) {
  return __atomic_fetch_add(target, value, __ATOMIC_SEQ_CST);
}
template <class T>
T InterlockedCompareExchange(volatile T* target, typename hcamp::msvc::same<T>::type value,
                             typename hcamp::msvc::same<T>::type expected) {
  return __sync_val_compare_and_swap(target, expected, value);
}

// The plugin gives these macros their names back in system headers and after `::` or `.`, where
// Microsoft's own would break the standard library.
template <class A, class B>
__attribute__((hc, cpu)) constexpr hcamp::msvc::either<A, B>(__hcamp_min)(A a, B b) {
  return a < b ? a : b;
}
template <class A, class B>
__attribute__((hc, cpu)) constexpr hcamp::msvc::either<A, B>(__hcamp_max)(A a, B b) {
  return a > b ? a : b;
}
#if !defined(NOMINMAX) && !defined(min)
#define min(...) __hcamp_min(__VA_ARGS__)
#endif
#if !defined(NOMINMAX) && !defined(max)
#define max(...) __hcamp_max(__VA_ARGS__)
#endif

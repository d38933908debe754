/// \file
/// The part of windows.h for processors, locks and atomic operations.
#pragma once

#include "windows_types.h"

#include <algorithm>
#include <cerrno>
#include <thread>

#include <pthread.h>

// unistd.h is left out, since its names, such as `link`, `pause` and `read`, are free on Windows.
#include <sys/syscall.h>
extern "C" long syscall(long number, ...) noexcept;

namespace hcamp {
namespace msvc {

template <class T> struct same {
  using type = T;
};

} // namespace msvc
} // namespace hcamp

inline DWORD GetCurrentThreadId() { return static_cast<DWORD>(::syscall(SYS_gettid)); }
inline DWORD GetCurrentProcessId() { return static_cast<DWORD>(::syscall(SYS_getpid)); }

typedef struct _SYSTEM_INFO {
  DWORD dwPageSize;
  DWORD dwNumberOfProcessors;
} SYSTEM_INFO;

inline void GetSystemInfo(SYSTEM_INFO* info) {
  *info = {4096, std::thread::hardware_concurrency()};
}

enum LOGICAL_PROCESSOR_RELATIONSHIP {
  RelationProcessorCore,
  RelationNumaNode,
  RelationCache,
  RelationProcessorPackage,
};

typedef struct _SYSTEM_LOGICAL_PROCESSOR_INFORMATION {
  ULONG_PTR ProcessorMask;
  LOGICAL_PROCESSOR_RELATIONSHIP Relationship;
  struct {
    BYTE Level, Associativity;
    WORD LineSize;
    DWORD Size;
  } Cache;
} SYSTEM_LOGICAL_PROCESSOR_INFORMATION, *PSYSTEM_LOGICAL_PROCESSOR_INFORMATION;

/// Lists each of the first 64 hardware threads as a core, and nothing else.
inline BOOL GetLogicalProcessorInformation(SYSTEM_LOGICAL_PROCESSOR_INFORMATION* list,
                                           DWORD* size) {
  const unsigned count = std::min(std::thread::hardware_concurrency(), 64U);
  const bool fits = *size >= count * sizeof *list;
  *size = count * sizeof *list;
  for (unsigned core = 0; fits && core < count; ++core)
    list[core] = {ULONG_PTR{1} << core, RelationProcessorCore, {}};
  errno = fits ? 0 : ERROR_INSUFFICIENT_BUFFER;
  return fits ? TRUE : FALSE;
}

// Benchmarks ask for these to steady their timings. They are refused, as Windows may do too.
#define HIGH_PRIORITY_CLASS 0x80
#define REALTIME_PRIORITY_CLASS 0x100
#define THREAD_PRIORITY_HIGHEST 2
#define THREAD_PRIORITY_TIME_CRITICAL 15
inline HANDLE GetCurrentProcess() { return nullptr; }
inline HANDLE GetCurrentThread() { return nullptr; }
inline BOOL SetPriorityClass(HANDLE /*process*/, DWORD /*priority*/) { return FALSE; }
inline BOOL SetThreadPriority(HANDLE /*thread*/, int /*priority*/) { return FALSE; }
inline DWORD_PTR SetThreadAffinityMask(HANDLE /*thread*/, DWORD_PTR /*processors*/) { return 0; }

typedef struct _RTL_CRITICAL_SECTION {
  pthread_mutex_t mutex;
} CRITICAL_SECTION, *LPCRITICAL_SECTION;

inline void InitializeCriticalSection(CRITICAL_SECTION* section) {
  section->mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}
inline void EnterCriticalSection(CRITICAL_SECTION* section) { pthread_mutex_lock(&section->mutex); }
inline BOOL TryEnterCriticalSection(CRITICAL_SECTION* section) {
  return pthread_mutex_trylock(&section->mutex) == 0 ? TRUE : FALSE;
}
inline void LeaveCriticalSection(CRITICAL_SECTION* section) {
  pthread_mutex_unlock(&section->mutex);
}
inline void DeleteCriticalSection(CRITICAL_SECTION* section) {
  pthread_mutex_destroy(&section->mutex);
}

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

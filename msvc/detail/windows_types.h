/// \file
/// The types, status codes and macros of windows.h, for C and C++. The integers have the sizes that
/// they have there.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int BOOL, INT, INT32, LONG, LONG32, HRESULT, *LPBOOL, *PINT, *LPINT, *PLONG, *LPLONG;
typedef unsigned DWORD, DWORD32, UINT, UINT32, ULONG, ULONG32, COLORREF, *PDWORD, *LPDWORD, *PUINT,
    *PULONG;
typedef long long INT64, LONG64, LONGLONG;
typedef unsigned long long DWORD64, DWORDLONG, UINT64, ULONG64, ULONGLONG;
typedef ptrdiff_t INT_PTR, LONG_PTR, SSIZE_T, LPARAM, LRESULT;
typedef size_t DWORD_PTR, SIZE_T, UINT_PTR, ULONG_PTR, WPARAM;
typedef short INT16, SHORT;
typedef unsigned short UINT16, USHORT, WORD, *PWORD, *LPWORD;
typedef signed char INT8;
typedef unsigned char BOOLEAN, BYTE, UCHAR, UINT8, *PBYTE, *LPBYTE, *PUCHAR;
typedef char CHAR, *PCHAR, *PSTR, *LPSTR;
typedef const char *PCSTR, *LPCSTR;
typedef wchar_t WCHAR, *PWCHAR, *PWSTR, *LPWSTR;
typedef const wchar_t *PCWSTR, *LPCWSTR;
typedef float FLOAT;
typedef double DOUBLE;
typedef void *HANDLE, *HINSTANCE, *HMODULE, *HWND, *LPVOID, *PVOID;
typedef const void* LPCVOID;

#ifdef UNICODE
typedef wchar_t TCHAR;
#define __TEXT(text) L##text
#else
typedef char TCHAR;
#define __TEXT(text) text
#endif
#define TEXT(text) __TEXT(text)
typedef TCHAR* LPTSTR;
typedef const TCHAR* LPCTSTR;

typedef union _LARGE_INTEGER {
  struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER, *PLARGE_INTEGER;

typedef struct tagPOINT {
  LONG x, y;
} POINT;
typedef struct tagRECT {
  LONG left, top, right, bottom;
} RECT;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define MAX_PATH 260
#define INFINITE 0xffffffffu
#define VOID void
#define CONST const
#define APIENTRY
#define CALLBACK
#define STDMETHODCALLTYPE
#define WINAPI
#define FORCEINLINE __forceinline
#define INVALID_HANDLE_VALUE ((HANDLE) - 1)

#define DLL_PROCESS_DETACH 0
#define DLL_PROCESS_ATTACH 1
#define DLL_THREAD_ATTACH 2
#define DLL_THREAD_DETACH 3

#define S_OK ((HRESULT)0)
#define S_FALSE ((HRESULT)1)
#define E_NOTIMPL ((HRESULT)0x80004001)
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_POINTER ((HRESULT)0x80004003)
#define E_ABORT ((HRESULT)0x80004004)
#define E_FAIL ((HRESULT)0x80004005)
#define E_UNEXPECTED ((HRESULT)0x8000ffff)
#define E_OUTOFMEMORY ((HRESULT)0x8007000e)
#define E_INVALIDARG ((HRESULT)0x80070057)
#define ERROR_SUCCESS 0
#define ERROR_INSUFFICIENT_BUFFER 122
#define SUCCEEDED(status) ((HRESULT)(status) >= 0)
#define FAILED(status) ((HRESULT)(status) < 0)

#define ARRAYSIZE(array) (sizeof(array) / sizeof((array)[0]))
#define UNREFERENCED_PARAMETER(name) ((void)(name))
#define ZeroMemory(target, size) memset(target, 0, size)
#define CopyMemory(target, source, size) memcpy(target, source, size)
#define MoveMemory(target, source, size) memmove(target, source, size)
#define FillMemory(target, size, value) memset(target, value, size)
#define LOWORD(value) ((WORD)(value))
#define HIWORD(value) ((WORD)((DWORD)(value) >> 16))

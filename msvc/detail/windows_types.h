/// \file
/// The types, status codes and macros of windows.h. The integers have the sizes that they have
/// there.
#pragma once

#include <cstdint>
#include <cstring>

using BOOL = int;
using BYTE = unsigned char;
using CHAR = char;
using DWORD = unsigned;
using DWORD64 = unsigned long long;
using DWORD_PTR = std::size_t;
using FLOAT = float;
using HANDLE = void*;
using HMODULE = void*;
using HRESULT = int;
using INT = int;
using INT32 = int;
using INT64 = long long;
using LONG = int;
using LONG64 = long long;
using LONGLONG = long long;
using LPCSTR = const char*;
using LPCWSTR = const wchar_t*;
using LPSTR = char*;
using LPVOID = void*;
using LPWSTR = wchar_t*;
using PDWORD = DWORD*;
using PVOID = void*;
using SHORT = short;
using SIZE_T = std::size_t;
using UCHAR = unsigned char;
using UINT = unsigned;
using UINT8 = unsigned char;
using UINT16 = unsigned short;
using UINT32 = unsigned;
using UINT64 = unsigned long long;
using ULONG = unsigned;
using ULONG_PTR = std::size_t;
using ULONGLONG = unsigned long long;
using USHORT = unsigned short;
using WCHAR = wchar_t;
using WORD = unsigned short;

#ifdef UNICODE
using TCHAR = wchar_t;
#define __TEXT(text) L##text
#else
using TCHAR = char;
#define __TEXT(text) text
#endif
#define TEXT(text) __TEXT(text)
using LPTSTR = TCHAR*;
using LPCTSTR = const TCHAR*;

typedef union _LARGE_INTEGER {
  struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER, *PLARGE_INTEGER;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define MAX_PATH 260
#define INFINITE 0xffffffffu
#define VOID void
#define WINAPI
#define CALLBACK

#define S_OK (static_cast<HRESULT>(0))
#define S_FALSE (static_cast<HRESULT>(1))
#define E_NOTIMPL (static_cast<HRESULT>(0x80004001))
#define E_POINTER (static_cast<HRESULT>(0x80004003))
#define E_FAIL (static_cast<HRESULT>(0x80004005))
#define E_UNEXPECTED (static_cast<HRESULT>(0x8000ffff))
#define E_OUTOFMEMORY (static_cast<HRESULT>(0x8007000e))
#define E_INVALIDARG (static_cast<HRESULT>(0x80070057))
#define SUCCEEDED(status) (static_cast<HRESULT>(status) >= 0)
#define FAILED(status) (static_cast<HRESULT>(status) < 0)

#define ARRAYSIZE(array) _countof(array)
#define UNREFERENCED_PARAMETER(name) static_cast<void>(name)
#define ZeroMemory(target, size) std::memset(target, 0, size)
#define CopyMemory(target, source, size) std::memcpy(target, source, size)

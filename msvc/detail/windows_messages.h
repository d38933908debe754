/// \file
/// The part of windows.h that speaks to the user: message boxes, the debugger and the console.
#pragma once

#include "utf8.h"
#include "windows_types.h"

#include <cerrno>
#include <cstdio>

#define MB_OK 0x0
#define MB_OKCANCEL 0x1
#define MB_ABORTRETRYIGNORE 0x2
#define MB_YESNOCANCEL 0x3
#define MB_YESNO 0x4
#define MB_RETRYCANCEL 0x5
#define MB_ICONERROR 0x10
#define MB_ICONHAND 0x10
#define MB_ICONSTOP 0x10
#define MB_ICONQUESTION 0x20
#define MB_ICONEXCLAMATION 0x30
#define MB_ICONWARNING 0x30
#define MB_ICONASTERISK 0x40
#define MB_ICONINFORMATION 0x40
#define MB_SYSTEMMODAL 0x1000
#define MB_TASKMODAL 0x2000
#define MB_SETFOREGROUND 0x10000
#define MB_TOPMOST 0x40000

#define IDOK 1
#define IDCANCEL 2
#define IDABORT 3
#define IDRETRY 4
#define IDIGNORE 5
#define IDYES 6
#define IDNO 7

/// Prints to the standard error stream. Nobody is asked, so the answer is the one that agrees to
/// nothing.
inline int MessageBoxA(HWND /*owner*/, const char* text, const char* title, UINT kind) {
  std::fprintf(stderr, "%s: %s\n", title != nullptr ? title : "Error", text != nullptr ? text : "");
  const UINT buttons = kind & 0xf;
  if (buttons == MB_OK)
    return IDOK;
  if (buttons == MB_ABORTRETRYIGNORE)
    return IDABORT;
  return buttons == MB_YESNO ? IDNO : IDCANCEL;
}
inline int MessageBoxW(HWND owner, const wchar_t* text, const wchar_t* title, UINT kind) {
  return MessageBoxA(owner, hcamp::msvc::narrow(text != nullptr ? text : L"").c_str(),
                     title != nullptr ? hcamp::msvc::narrow(title).c_str() : nullptr, kind);
}

inline void OutputDebugStringA(const char* text) { std::fputs(text, stderr); }
inline void OutputDebugStringW(const wchar_t* text) { fwprintf_s(stderr, L"%s", text); }

// Overloads, so that they work whether or not the project's UNICODE is passed on.
inline int MessageBox(HWND owner, const char* text, const char* title, UINT kind) {
  return MessageBoxA(owner, text, title, kind);
}
inline int MessageBox(HWND owner, const wchar_t* text, const wchar_t* title, UINT kind) {
  return MessageBoxW(owner, text, title, kind);
}
inline void OutputDebugString(const char* text) { OutputDebugStringA(text); }
inline void OutputDebugString(const wchar_t* text) { OutputDebugStringW(text); }

inline BOOL IsDebuggerPresent() { return FALSE; }
inline void DebugBreak() { __builtin_debugtrap(); }
inline DWORD GetLastError() { return static_cast<DWORD>(errno); }
[[noreturn]] inline void ExitProcess(UINT status) { std::exit(static_cast<int>(status)); }

// The console keeps its looks. These fail, as on Windows when the output goes to a file.
#define STD_INPUT_HANDLE ((DWORD) - 10)
#define STD_OUTPUT_HANDLE ((DWORD) - 11)
#define STD_ERROR_HANDLE ((DWORD) - 12)
#define FOREGROUND_BLUE 0x1
#define FOREGROUND_GREEN 0x2
#define FOREGROUND_RED 0x4
#define FOREGROUND_INTENSITY 0x8
inline HANDLE GetStdHandle(DWORD /*stream*/) { return nullptr; }
inline BOOL SetConsoleTextAttribute(HANDLE /*console*/, WORD /*colours*/) { return FALSE; }
inline BOOL SetConsoleCP(UINT /*code_page*/) { return FALSE; }
inline BOOL SetConsoleOutputCP(UINT /*code_page*/) { return FALSE; }
template <class Char> BOOL SetConsoleTitle(const Char* /*title*/) { return FALSE; }

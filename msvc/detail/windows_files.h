/// \file
/// The part of windows.h for paths and for the encodings of text.
#pragma once

#include "paths.h"
#include "utf8.h"
#include "windows_types.h"

#include <algorithm>
#include <memory>
#include <string>

namespace hcamp {
namespace msvc {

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

/// Converts `length` letters, or with -1 all of them and the terminator. Gives the result's length,
/// or 0 if it does not fit. With no capacity, it only measures.
template <class From, class To>
int convert_text(std::basic_string<To> (*convert)(const std::basic_string<From>&), const From* text,
                 int length, To* target, int capacity) {
  const std::basic_string<To> result =
      convert({text, length < 0 ? std::char_traits<From>::length(text) + 1 : length});
  if (capacity == 0)
    return static_cast<int>(result.size());
  return result.size() <= static_cast<std::size_t>(capacity)
             ? static_cast<int>(result.copy(target, capacity))
             : 0;
}

} // namespace msvc
} // namespace hcamp

/// The only module is the program itself.
inline DWORD GetModuleFileNameA(HMODULE /*module*/, char* path, DWORD size) {
  return hcamp::msvc::give_text(hcamp::msvc::program_path(), path, size);
}
inline DWORD GetModuleFileNameW(HMODULE /*module*/, wchar_t* path, DWORD size) {
  return hcamp::msvc::give_text(hcamp::msvc::widen(hcamp::msvc::program_path()), path, size);
}
// Overloads, so that they work whether or not the project's UNICODE is passed on.
inline DWORD GetModuleFileName(HMODULE module, char* path, DWORD size) {
  return GetModuleFileNameA(module, path, size);
}
inline DWORD GetModuleFileName(HMODULE module, wchar_t* path, DWORD size) {
  return GetModuleFileNameW(module, path, size);
}

template <class Char> BOOL CreateDirectory(const Char* path, void* /*security*/) {
  return ::mkdir(hcamp::msvc::native_path("", hcamp::msvc::narrow(path)).c_str(), 0777) == 0;
}
template <class Char> BOOL DeleteFile(const Char* path) {
  return std::remove(hcamp::msvc::native_path("", hcamp::msvc::narrow(path)).c_str()) == 0;
}
#define CreateDirectoryA CreateDirectory
#define CreateDirectoryW CreateDirectory
#define DeleteFileA DeleteFile
#define DeleteFileW DeleteFile

// Every code page is UTF-8 here.
#define CP_ACP 0
#define CP_UTF8 65001
inline int MultiByteToWideChar(UINT /*code_page*/, DWORD /*flags*/, const char* text, int length,
                               wchar_t* target, int capacity) {
  return hcamp::msvc::convert_text<char>(hcamp::msvc::widen, text, length, target, capacity);
}
inline int WideCharToMultiByte(UINT /*code_page*/, DWORD /*flags*/, const wchar_t* text, int length,
                               char* target, int capacity, const char* /*substitute*/,
                               BOOL* has_substituted) {
  if (has_substituted != nullptr)
    *has_substituted = FALSE;
  return hcamp::msvc::convert_text<wchar_t, char>(hcamp::msvc::narrow, text, length, target,
                                                  capacity);
}

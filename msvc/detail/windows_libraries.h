/// \file
/// The part of windows.h that loads DLLs and finds their functions.
#pragma once

#include "windows_files.h"
#include "windows_threads.h"

#include <dlfcn.h>

using FARPROC = INT_PTR (*)();

namespace hcamp {
namespace msvc {

/// `NAME.dll` is `libNAME.so`, which hcc-vs puts beside the program. kernel32 is the program.
inline HMODULE open_module(std::string name, int flags) {
  name.erase(0, name.find_last_of("\\/") + 1);
  if (name.size() > 4 && ::strcasecmp(&name[name.size() - 4], ".dll") == 0)
    name.resize(name.size() - 4);
  if (name.empty() || ::strcasecmp(name.c_str(), "kernel32") == 0)
    return ::dlopen(nullptr, flags);
  const std::string program = native_path("", program_path());
  return ::dlopen(
      native_path("", program.substr(0, program.rfind('/')) + "/lib" + name + ".so").c_str(),
      flags);
}

} // namespace msvc
} // namespace hcamp

template <class Char> HMODULE LoadLibrary(const Char* name) {
  return hcamp::msvc::open_module(hcamp::msvc::narrow(name), RTLD_NOW);
}
inline HMODULE GetModuleHandle(std::nullptr_t) { return ::dlopen(nullptr, RTLD_NOW); }
template <class Char> HMODULE GetModuleHandle(const Char* name) {
  return hcamp::msvc::open_module(hcamp::msvc::narrow(name), RTLD_NOW | RTLD_NOLOAD);
}
#define GetModuleHandleA GetModuleHandle
#define GetModuleHandleW GetModuleHandle
#define LoadLibraryA LoadLibrary
#define LoadLibraryW LoadLibrary

inline BOOL FreeLibrary(HMODULE module) { return ::dlclose(module) == 0 ? TRUE : FALSE; }

/// Finds functions that are `extern "C"`, and the one of kernel32 that old systems lacked.
inline FARPROC GetProcAddress(HMODULE module, const char* name) {
  return reinterpret_cast<FARPROC>(std::strcmp(name, "GetLogicalProcessorInformation") == 0
                                       ? reinterpret_cast<void*>(GetLogicalProcessorInformation)
                                       : ::dlsym(module, name));
}

/// DllMain never hears of threads.
inline BOOL DisableThreadLibraryCalls(HMODULE /*module*/) { return TRUE; }

inline void* CoTaskMemAlloc(std::size_t size) { return std::malloc(size); }
inline void CoTaskMemFree(void* memory) { std::free(memory); }

/// \file
/// COM's interfaces, so that code for Direct3D builds. No object of one can come to exist.
#pragma once
#pragma hcamp_ignore_user_macros

#include "windows.h"

#include <cstdio>
#include <cstdlib>

namespace hcamp {
namespace msvc {

/// What a function does that would make an object.
inline HRESULT lack_direct3d(const char* function) {
  std::fprintf(stderr, "hcamp: %s needs Direct3D, which Linux does not have.\n", function);
  return E_NOTIMPL;
}

/// A method is reached only through a pointer that a failed call has left unset.
[[noreturn]] inline void call_without_object(const char* method) {
  lack_direct3d(method);
  std::abort();
}

} // namespace msvc
} // namespace hcamp

// Each takes whatever it is given.
#define HCAMP_DIRECT3D_FUNCTION(name)                                                              \
  template <class... Arguments> HRESULT name(const Arguments&...) {                                \
    return hcamp::msvc::lack_direct3d(#name);                                                      \
  }
#define HCAMP_COM_METHOD(Result, name)                                                             \
  template <class... Arguments> static Result name(const Arguments&...) {                          \
    hcamp::msvc::call_without_object(#name);                                                       \
  }

typedef struct _GUID {
  DWORD Data1;
  WORD Data2, Data3;
  BYTE Data4[8];
} GUID, IID;
using REFIID = const IID&;
using REFGUID = const GUID&;

#define __uuidof(...) (::IID{})
#define IID_PPV_ARGS(pointer) __uuidof(), reinterpret_cast<void**>(pointer)

struct IUnknown {
  HCAMP_COM_METHOD(HRESULT, QueryInterface)
  HCAMP_COM_METHOD(ULONG, AddRef)
  HCAMP_COM_METHOD(ULONG, Release)
};

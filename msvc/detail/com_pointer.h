/// \file
/// What WRL's ComPtr and ATL's CComPtr share.
#pragma once

#include "../unknwn.h"

namespace hcamp {
namespace msvc {

/// It counts no references, since there is never an object.
template <class Interface> class com_pointer {
public:
  com_pointer(Interface* object = nullptr) : p(object) {}

  Interface* operator->() const { return p; }
  Interface** operator&() { return &p; }
  void Attach(Interface* object) { p = object; }
  Interface* Detach() {
    Interface* const object = p;
    p = nullptr;
    return object;
  }

  Interface* p;
};

} // namespace msvc
} // namespace hcamp

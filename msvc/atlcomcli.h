/// \file
/// ATL's pointer to a COM object.
#pragma once
#pragma hcamp_ignore_user_macros

#include "detail/com_pointer.h"

namespace ATL {

template <class Interface> class CComPtr : public hcamp::msvc::com_pointer<Interface> {
public:
  using hcamp::msvc::com_pointer<Interface>::com_pointer;

  operator Interface*() const { return this->p; }
  void Release() { this->p = nullptr; }
  HCAMP_COM_METHOD(HRESULT, QueryInterface)
};

} // namespace ATL

using namespace ATL;

/// \file
/// WRL's pointer to a COM object.
#pragma once
#pragma hcamp_ignore_user_macros

#include "../detail/com_pointer.h"

namespace Microsoft {
namespace WRL {

template <class Interface> class ComPtr : public hcamp::msvc::com_pointer<Interface> {
public:
  using hcamp::msvc::com_pointer<Interface>::com_pointer;

  explicit operator bool() const { return this->p != nullptr; }
  friend bool operator==(const ComPtr& a, const ComPtr& b) { return a.p == b.p; }
  friend bool operator!=(const ComPtr& a, const ComPtr& b) { return a.p != b.p; }

  Interface* Get() const { return this->p; }
  Interface* const* GetAddressOf() const { return &this->p; }
  Interface** GetAddressOf() { return &this->p; }
  Interface** ReleaseAndGetAddressOf() { return &this->p; }
  void Reset() { this->p = nullptr; }
  HCAMP_COM_METHOD(HRESULT, As)
  HCAMP_COM_METHOD(HRESULT, CopyTo)
};

} // namespace WRL
} // namespace Microsoft

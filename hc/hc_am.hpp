/// \file
/// Raw accelerator memory, which hc kernels use through captured pointers.
#pragma once

#include "hc.hpp"

#include <cstddef>

using am_status_t = int;

// Macros, because programs test for them with #ifdef.
#define AM_SUCCESS 0
#define AM_ERROR_MISC (-1)

// Each of these flags asks am_alloc for host memory that the accelerator can reach too.
#define amHostPinned 0x1
#define amHostNonCoherent 0x1
#define amHostCoherent 0x2

namespace hc {

/// An address that converts to a pointer of any type.
class auto_voidp {
public:
  HCAMP_CPU_AMP auto_voidp(void* address) : address_(address) {}

  template <class T> HCAMP_CPU_AMP operator T*() const { return static_cast<T*>(address_); }
  HCAMP_CPU_AMP explicit operator bool() const { return address_ != nullptr; }

  HCAMP_CPU_AMP friend bool operator==(auto_voidp a, std::nullptr_t) { return !a; }
  HCAMP_CPU_AMP friend bool operator==(std::nullptr_t, auto_voidp a) { return !a; }
  HCAMP_CPU_AMP friend bool operator!=(auto_voidp a, std::nullptr_t) { return !(a == nullptr); }
  HCAMP_CPU_AMP friend bool operator!=(std::nullptr_t, auto_voidp a) { return !(a == nullptr); }

private:
  void* address_;
};

/// Allocates memory for kernels on `device`, or gives null if it cannot or if `bytes` is 0.
///
/// With no flags the memory is the device's own, and the host must go through copies. Nothing
/// tracks who uses it: wait for a kernel before reading its results.
inline auto_voidp am_alloc(std::size_t bytes, const accelerator& device, unsigned flags) {
  const bool in_host_memory = (flags & (amHostPinned | amHostCoherent)) != 0;
  void* memory = nullptr;
  if (bytes == 0 || hcamp_memory_allocate(hcamp::detail::internals::device(device), bytes,
                                          in_host_memory, &memory) != HCAMP_OK)
    return nullptr;
  return memory;
}

/// Waits for work that might use the memory, and frees it. Null is accepted; any other address
/// that am_alloc did not give is an error.
inline am_status_t am_free(void* memory) {
  return hcamp_memory_free(memory) == HCAMP_OK ? AM_SUCCESS : AM_ERROR_MISC;
}

/// Copies behind the work on the calling thread's default view, and waits. Unlike
/// accelerator_view::copy, it takes the destination first.
inline am_status_t am_copy(void* to, const void* from, std::size_t bytes) {
  try {
    accelerator().get_default_view().copy(from, to, bytes);
    return AM_SUCCESS;
  } catch (const runtime_exception&) {
    return AM_ERROR_MISC;
  }
}

} // namespace hc

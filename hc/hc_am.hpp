/// \file
/// Raw accelerator memory, which hc kernels use through captured pointers.
#pragma once
#pragma hcamp_ignore_user_macros

#include "hc.hpp"

#include <hcamp/raw_memory.h>

#include <cstddef>

using am_status_t = int;

// Macros, because programs test for them with #ifdef.
#define AM_SUCCESS 0
#define AM_ERROR_MISC (-1)

// Each of these flags asks am_alloc for host memory that every accelerator can reach. An AMD GPU
// caches it during a launch, unless it is coherent.
#define amHostPinned 0x1
#define amHostNonCoherent 0x1
#define amHostCoherent 0x2
#define amHostUnmapped 0x4
// Device memory that other GPUs see change during a launch. Some AMD GPUs have none.
#define amDeviceFinegrained 0x8

// For am_memory_host_lock_with_flag: an AMD GPU may cache the memory during a launch.
#define amHostLockCoarseGrained 0x1

namespace hcamp {
namespace detail {

inline am_status_t am_status(hcamp_status status) {
  return status == HCAMP_OK ? AM_SUCCESS : AM_ERROR_MISC;
}

} // namespace detail
} // namespace hcamp

#include <hcamp/hc/pointer_tracker.h>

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

/// As am_alloc, at a multiple of `alignment`, which is a power of two or 0.
inline auto_voidp am_aligned_alloc(std::size_t bytes, const accelerator& device, unsigned flags,
                                   std::size_t alignment = 0) {
  const bool in_host_memory = (flags & (amHostPinned | amHostCoherent | amHostUnmapped)) != 0;
  const bool is_fine_grained =
      (flags & amHostPinned) == 0 && (flags & (amHostCoherent | amDeviceFinegrained)) != 0;
  void* memory = nullptr;
  if (bytes == 0 ||
      hcamp_memory_allocate_grained(hcamp::detail::internals::device(device), bytes, in_host_memory,
                                    is_fine_grained, alignment, &memory) != HCAMP_OK)
    return nullptr;
  return memory;
}

/// Allocates memory for kernels on `device`, or gives null if it cannot or if `bytes` is 0.
///
/// With no flags the memory is the device's own, and the host must go through copies. Nothing
/// tracks who uses it: wait for a kernel before reading its results.
inline auto_voidp am_alloc(std::size_t bytes, const accelerator& device, unsigned flags) {
  return am_aligned_alloc(bytes, device, flags);
}

/// Waits for work that might use the memory, and frees it. Null is accepted; any other address
/// that am_alloc did not give is an error.
inline am_status_t am_free(void* memory) {
  return hcamp::detail::am_status(hcamp_memory_free(memory));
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

/// Lets kernels on other accelerators use the block around `address`. For device memory, each must
/// be a peer of the block's accelerator.
inline am_status_t am_map_to_peers(void* address, std::size_t count, const accelerator* peers) {
  if (count == 0 || peers == nullptr)
    return AM_ERROR_MISC;
  for (const accelerator* peer = peers; peer != peers + count; ++peer)
    if (hcamp_memory_share(address, hcamp::detail::internals::device(*peer)) != HCAMP_OK)
      return AM_ERROR_MISC;
  return AM_SUCCESS;
}

/// Waits for work that might use the memory, and undoes am_memory_host_lock.
inline am_status_t am_memory_host_unlock(const accelerator&, void* memory) {
  return hcamp::detail::am_status(hcamp_memory_unlock(memory));
}

/// Lets kernels use the program's own memory. Unlock it before freeing it.
///
/// A kernel may capture the host's address. One that it finds in memory must be the tracker's
/// _devicePointer, which differs on some GPUs.
inline am_status_t am_memory_host_lock_with_flag(const accelerator& device, void* memory,
                                                 std::size_t bytes, const accelerator* others,
                                                 std::size_t other_count, unsigned flags = 0) {
  if (hcamp_memory_lock_grained(hcamp::detail::internals::device(device), memory, bytes,
                                flags != amHostLockCoarseGrained) != HCAMP_OK)
    return AM_ERROR_MISC;
  if (other_count == 0 || am_map_to_peers(memory, other_count, others) == AM_SUCCESS)
    return AM_SUCCESS;
  am_memory_host_unlock(device, memory);
  return AM_ERROR_MISC;
}

inline am_status_t am_memory_host_lock(const accelerator& device, void* memory, std::size_t bytes,
                                       const accelerator* others, std::size_t other_count) {
  return am_memory_host_lock_with_flag(device, memory, bytes, others, other_count,
                                       amHostLockCoarseGrained);
}

} // namespace hc

using hc::auto_voidp;

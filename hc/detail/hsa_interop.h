/// \file
/// The calls that hand out objects of AMD's HSA runtime. On an accelerator whose path does not
/// start with "hsa:", each throws unsupported_feature.
#pragma once

#include <hcamp/core/detail/exceptions.h>
#include <hcamp/hsa.h>

using hsa_kernel_dispatch_packet_t = struct hsa_kernel_dispatch_packet_s;

namespace hcamp {
namespace detail {

/// A base of both accelerator and accelerator_view. The first gives an hsa_agent_t*, and each of
/// the others an hsa_amd_memory_pool_t*.
template <class Self> class hsa_interop {
public:
  void* get_hsa_agent() const { return hsa_object(HCAMP_HSA_AGENT); }
  void* get_hsa_am_region() const { return hsa_object(HCAMP_HSA_DEVICE_POOL); }
  void* get_hsa_finegrained_am_region() const {
    return hsa_object(HCAMP_HSA_FINE_GRAINED_DEVICE_POOL);
  }
  void* get_hsa_am_system_region() const { return hsa_object(HCAMP_HSA_SYSTEM_POOL); }
  void* get_hsa_am_finegrained_system_region() const {
    return hsa_object(HCAMP_HSA_FINE_GRAINED_SYSTEM_POOL);
  }
  void* get_hsa_kernarg_region() const { return hsa_object(HCAMP_HSA_KERNEL_ARGUMENT_POOL); }

private:
  void* hsa_object(hcamp_hsa_object which) const {
    void* object = nullptr;
    throw_if_failed(hcamp_hsa_find(static_cast<const Self&>(*this).own_device(), which, &object));
    return object;
  }
};

inline bool is_default_device(const hcamp_device* device) {
  hcamp_device* chosen = nullptr;
  return hcamp_device_find("default", &chosen) == HCAMP_OK && chosen == device;
}

/// Programs ask is_hsa_accelerator() to find the devices that are worth running kernels on. An
/// emulator is one only where it has been made the default.
inline bool is_compute_device(const hcamp_device* device) {
  const hcamp_device_info& info = *hcamp_device_get_info(device);
  return info.runs_kernels != 0 && (info.is_emulated == 0 || is_default_device(device));
}

} // namespace detail
} // namespace hcamp

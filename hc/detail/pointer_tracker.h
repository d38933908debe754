/// \file
/// The record of raw memory blocks. Part of hc_am.hpp, which defines am_status_t first.
///
/// An address may lie anywhere in a block. One that lies in none gives AM_ERROR_MISC.
#pragma once

#include <hcamp/hc/accelerator.h>
#include <hcamp/raw_memory.h>

#include <cstdint>

struct hsa_agent_s;

namespace hc {

class AmPointerInfo {
public:
  AmPointerInfo() = default;
  AmPointerInfo(void* host, void* device, void* unaligned, std::size_t bytes,
                const accelerator& owner, bool is_in_device_memory = false, bool is_managed = false)
      : _hostPointer(host), _devicePointer(device), _unalignedDevicePointer(unaligned),
        _sizeBytes(bytes), _acc(owner), _isInDeviceMem(is_in_device_memory),
        _isAmManaged(is_managed) {}
  /// The form from before blocks could be aligned.
  AmPointerInfo(void* host, void* device, std::size_t bytes, const accelerator& owner,
                bool is_in_device_memory = false, bool is_managed = false)
      : AmPointerInfo(host, device, device, bytes, owner, is_in_device_memory, is_managed) {}

  void* _hostPointer = nullptr;   ///< Null for device memory.
  void* _devicePointer = nullptr; ///< A GPU may find locked memory at another address.
  void* _unalignedDevicePointer = nullptr;
  std::size_t _sizeBytes = 0;
  accelerator _acc;
  bool _isInDeviceMem = false;
  bool _isAmManaged = false; ///< It came from am_alloc.
  std::uint64_t _allocSeqNum = 0;

  // The program's own, set by am_memtracker_update.
  int _appId = -1;
  unsigned _appAllocationFlags = 0;
  void* _appPtr = nullptr;
};

/// `info` may be null, to ask only whether the address is tracked.
inline am_status_t am_memtracker_getinfo(AmPointerInfo* info, const void* address) {
  hcamp_pointer_info found = {};
  found.size = sizeof found;
  if (hcamp_pointer_find(address, &found) != HCAMP_OK)
    return AM_ERROR_MISC;
  if (info != nullptr) {
    *info = AmPointerInfo(found.host_address, found.device_address, found.unaligned_address,
                          found.bytes, hcamp::detail::internals::make<accelerator>(found.device),
                          found.is_in_device_memory != 0, found.is_managed != 0);
    info->_allocSeqNum = found.sequence_number;
    info->_appId = found.app_id;
    info->_appAllocationFlags = found.app_flags;
    info->_appPtr = found.app_pointer;
  }
  return AM_SUCCESS;
}

/// Records memory that the program owns. It must not be empty, nor overlap a tracked block.
inline am_status_t am_memtracker_add(void* start, const AmPointerInfo& info) {
  const hcamp_pointer_info added = {sizeof added,
                                    info._isInDeviceMem,
                                    info._isAmManaged,
                                    info._hostPointer,
                                    info._devicePointer,
                                    info._unalignedDevicePointer,
                                    info._sizeBytes,
                                    hcamp::detail::internals::device(info._acc),
                                    0,
                                    info._appId,
                                    info._appAllocationFlags,
                                    info._appPtr};
  return hcamp::detail::am_status(hcamp_pointer_add(start, &added));
}

inline am_status_t am_memtracker_update(const void* address, int app_id, unsigned app_flags,
                                        void* app_pointer = nullptr) {
  return hcamp::detail::am_status(hcamp_pointer_update(address, app_id, app_flags, app_pointer));
}

/// Forgets the block and does not free it.
inline am_status_t am_memtracker_remove(void* address) {
  return hcamp::detail::am_status(hcamp_pointer_remove(address));
}

/// Forgets all of the accelerator's blocks, frees those from am_alloc, and gives their number.
inline std::size_t am_memtracker_reset(const accelerator& device) {
  std::size_t count = 0;
  hcamp::detail::throw_if_failed(
      hcamp_pointer_reset(hcamp::detail::internals::device(device), &count));
  return count;
}

/// Describes on stderr the blocks around or beside the address or, for null, all blocks.
inline void am_memtracker_print(void* address = nullptr) {
  hcamp::detail::throw_if_failed(hcamp_pointer_print(address));
}

/// The bytes of device and host memory from am_alloc, and of blocks that were added or locked.
inline void am_memtracker_sizeinfo(const accelerator& device, std::size_t* device_bytes,
                                   std::size_t* host_bytes, std::size_t* user_bytes) {
  std::size_t unwanted[3];
  hcamp::detail::throw_if_failed(hcamp_pointer_totals(
      hcamp::detail::internals::device(device), device_bytes != nullptr ? device_bytes : unwanted,
      host_bytes != nullptr ? host_bytes : unwanted + 1,
      user_bytes != nullptr ? user_bytes : unwanted + 2));
}

/// As am_map_to_peers, for all device memory of an "hsa:" accelerator and peers named by agent.
inline void am_memtracker_update_peers(const accelerator& device, int peer_count,
                                       const hsa_agent_s* peers) {
  if (peer_count > 0)
    hcamp::detail::throw_if_failed(hcamp_hsa_share(hcamp::detail::internals::device(device), peers,
                                                   static_cast<std::size_t>(peer_count)));
}

} // namespace hc

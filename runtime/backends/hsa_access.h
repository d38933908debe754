/// \file
/// What a device of AMD's HSA runtime offers to programs that use that runtime beside hc.
#pragma once

#include "backends/backend.h"

#include <hcamp/hsa.h>

namespace hcamp::detail::backend {

/// Each queue is one of the device's own. hcamp/hsa.h names the types. Thread-safe.
class hsa_access {
public:
  virtual ~hsa_access() = default;

  /// Lives as long as the device. Null if the device has no such object.
  virtual void* find(hcamp_hsa_object which) = 0;
  virtual void share(std::byte* allocation, const void* agents, std::size_t count) = 0;
  /// Gives the hsa_queue_t, and makes submissions to it block until unlock().
  virtual void* lock(queue& own) = 0;
  virtual void unlock(queue& own) = 0;
  /// Copies the packet and the arguments.
  virtual ticket dispatch(queue& own, const void* packet, std::span<const std::byte> arguments) = 0;
  virtual void mask_units(queue& own, std::span<const std::uint32_t> mask) = 0;
  /// An hsa_signal_t that reaches 0 once the work has finished, and then stays 0.
  virtual std::shared_ptr<void> signal_of(queue& own, ticket work) = 0;
};

} // namespace hcamp::detail::backend

/// \file
/// The copies of one buffer in each memory, and which of their bytes are up to date.
#pragma once

#include "devices/device.h"
#include "regions/byte_map.h"

#include <list>

namespace hcamp::detail {

/// Names a memory by the device that has it. Null is the host's.
using memory_space = hcamp_device*;

struct replica {
  memory_space space = nullptr;
  std::byte* data = nullptr;
  device_block allocation = {}; ///< Holds `data`, unless that is the program's own.
  byte_map valid;
};

/// Bytes on their way between the host and one device.
struct shipment {
  const replica* from;
  replica* to;
  byte_set bytes;

  transfer_list transfers() const;
  /// Copies the bytes and waits. Touches no record, so it needs no lock.
  void move() const;
  void note_arrival() const { to->valid.add(bytes); }
};

/// Bytes that are up to date nowhere were discarded or never written.
class replica_set {
public:
  /// `host_address` is kept equal to the address of the host's replica.
  replica_set(std::size_t bytes, std::size_t element_bytes, char*& host_address);
  replica_set(const replica_set&) = delete;
  replica_set& operator=(const replica_set&) = delete;
  ~replica_set();

  /// Uses the program's own memory, all of which is up to date.
  void adopt(memory_space space, std::byte* memory);
  /// Allocates on first use.
  replica& in(memory_space space);
  /// As in(), with one of the queue's spare blocks if one fits. Gives the work that still uses it.
  milestone place_for(memory_space space, hcamp_queue& queue);
  /// Leaves the memory on the queue's device to its spare blocks, if they take it. Only the
  /// destructor may follow.
  bool leave_to(const milestone& last_use);
  const std::list<replica>& all() const { return all_; }

  /// Where a copy of the region to `destination` should read, so that the least data travels.
  memory_space nearest(const region& part, memory_space destination) const;
  /// What brings the region up to date in `space`, in order. Data passes from one device to
  /// another through the host.
  std::vector<shipment> plan(const region& part, memory_space space);
  void note_write(const region& part, memory_space space);
  void discard(const region& part);
  /// Takes these bytes to be stale in `space`, as far as the host can replace them.
  void distrust(const byte_set& bytes, memory_space space);
  /// Brings what only the device holds to the host, and frees the device's replica.
  void evacuate(hcamp_device& device);

private:
  std::size_t allocation_bytes() const { return bytes_ + alignment_ - 1; }
  replica& record_of(memory_space space);
  void assign(replica& copy, device_block allocation);

  const std::size_t bytes_;
  const std::size_t alignment_;
  char*& host_address_;
  std::list<replica> all_; ///< The host's is first.
};

} // namespace hcamp::detail

/// \file
/// hc's pointer tracker: what is known about each block of raw memory.
#pragma once

#include "devices/device.h"

#include <hcamp/raw_memory.h>

#include <map>
#include <optional>

namespace hcamp::detail {

struct raw_block {
  enum class origin {
    allocated,
    /// Allocated for the runtime's own use, and so neither listed nor reset.
    allocated_for_runtime,
    /// The program's memory, which devices may use.
    locked,
    /// The program's memory, of which it only keeps a record here.
    noted
  };

  bool is_allocated() const { return kind <= origin::allocated_for_runtime; }
  bool is_pinned() const { return kind != origin::noted && info.is_in_device_memory == 0; }
  bool contains(const std::byte* address) const {
    return address >= start && static_cast<std::size_t>(address - start) < info.bytes;
  }
  /// Kernels may find locked memory at another address than the host does.
  const std::byte* alias() const { return static_cast<const std::byte*>(info.device_address); }

  std::byte* start;
  origin kind;
  hcamp_pointer_info info;
  bool is_fine_grained = false;
  std::vector<hcamp_device*> pinned_by{}; ///< Besides the device that allocated it.
};

/// Finds blocks by any address within them or their alias. Thread-safe.
class pointer_table {
public:
  static pointer_table& instance();

  /// Throws if the block overlaps another. A new allocation instead drops the records that it
  /// overlaps, since the program has evidently freed their memory.
  void add(raw_block block);
  std::optional<raw_block> find(const void* address);
  /// For the locked block that starts there.
  void set_alias(const std::byte* start, std::byte* alias);
  /// Oldest first.
  std::vector<raw_block> all();

  /// Calls `change` on the block around the address, and removes the block if that gives true.
  /// Gives false if there is no such block.
  template <typename Change> bool edit(const void* address, Change change) {
    const std::lock_guard lock(mutex_);
    const auto found = around(address);
    if (found == blocks_.end())
      return false;
    if (change(found->second))
      erase(found);
    return true;
  }

private:
  using block_map = std::map<const std::byte*, raw_block, std::greater<>>;

  block_map::iterator around(const void* address);
  block_map::iterator erase(block_map::iterator place);

  std::mutex mutex_;
  block_map blocks_;
  std::map<const std::byte*, block_map::iterator, std::greater<>> aliases_;
  std::uint64_t added_ = 0;
};

} // namespace hcamp::detail

/// \file
/// The blocks of memory that one launch uses.
#pragma once

#include "checker/shadow.h"
#include "devices/device.h"

#include <span>
#include <unordered_map>

namespace hcamp::detail::checker {

inline std::uintptr_t number_of(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

inline std::byte* bytes_at(std::uintptr_t address) {
  return reinterpret_cast<std::byte*>(address); // NOLINT(performance-no-int-to-ptr)
}

/// A part of a block whose content a kernel may be wrong to read.
struct doubt {
  enum class reason {
    undefined,
    /// The host memory behind it should equal it.
    mirrored,
    /// The host memory behind it is out of date, and should equal a snapshot.
    superseded
  };

  std::uintptr_t begin;
  std::uintptr_t end;
  reason why;
  const std::byte* host = nullptr; ///< Like `expected`, it corresponds to `begin`.
  std::byte* expected = nullptr;
};

struct block {
  enum class origin {
    view,
    /// In the program's own memory, which may go on beyond the view.
    view_in_place,
    raw,
    freed,
    variable,
    tile,
    /// Of memory about which nothing else is known.
    page,
    /// The threads' own memory, and the runtime's.
    unshared
  };

  bool holds(std::uintptr_t address, std::size_t bytes) const {
    return address >= begin && address <= end && bytes <= end - address;
  }

  std::uintptr_t begin;
  std::uintptr_t end;
  origin kind;
  bool can_race;
  shadow history;
  std::vector<doubt> doubts{}; ///< In order.
};

class memory_map {
public:
  memory_map(hcamp_device& device, const timeline& time, shadow_pool& pool)
      : device_(device), time_(time), pool_(pool) {}

  /// Views of the same host memory may overlap on `simd`.
  block& add(std::span<const std::byte> memory, block::origin kind);
  /// Also finds raw memory, freed or not, and arrays whose address the program has taken.
  block* around(std::uintptr_t address);
  /// As around, but falls back on the address's page if the device can reach that.
  block* around_or_page(std::uintptr_t address);

private:
  block* known_around(std::uintptr_t address) const;
  block& make_block(std::span<const std::byte> memory, block::origin kind);

  hcamp_device& device_;
  const timeline& time_;
  shadow_pool& pool_;
  std::deque<block> blocks_;
  std::map<std::uintptr_t, block*, std::greater<>> by_start_;
  std::unordered_map<std::uintptr_t, block*> pages_;
};

} // namespace hcamp::detail::checker

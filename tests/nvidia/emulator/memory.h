/// \file
/// The memory that kernels may touch. Addresses are the host's, in every state space.
#pragma once

#include "program.h"

namespace ptx {

/// As CUmemorytype.
enum class memory_type : unsigned { unknown, host, device };

struct memory_range {
  bool holds(word address, word length) const {
    return address - start < bytes && length <= bytes - (address - start);
  }

  word start = 0;
  word bytes = 0;
  memory_type type = memory_type::device;
};

class global_memory {
public:
  void add(const void* start, word bytes, memory_type type) {
    ranges_[reinterpret_cast<word>(start)] = {reinterpret_cast<word>(start), bytes, type};
  }
  void remove(const void* start) { ranges_.erase(reinterpret_cast<word>(start)); }

  memory_type type_at(word address, word length) const {
    const auto after = ranges_.upper_bound(address);
    if (after == ranges_.begin())
      return memory_type::unknown;
    const auto& found = std::prev(after)->second;
    return found.holds(address, length) ? found.type : memory_type::unknown;
  }

private:
  std::map<word, memory_range> ranges_;
};

} // namespace ptx

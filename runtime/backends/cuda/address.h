/// \file
/// What the driver knows about an address.
#pragma once

#include "backends/cuda/driver.h"

#include <array>

namespace hcamp::detail::cuda {

struct address_info {
  bool belongs_to(int ordinal) const {
    return type == memory_type::device && device_ordinal == ordinal;
  }

  memory_type type = memory_type::unknown; ///< `host` means pinned; ordinary memory is unknown.
  unsigned is_managed = 0;
  int device_ordinal = -1;
};

inline address_info inspect(const void* address) {
  address_info info;
  constexpr std::array wanted = {pointer_attribute::memory_type, pointer_attribute::is_managed,
                                 pointer_attribute::device_ordinal};
  std::array<void*, wanted.size()> answers = {&info.type, &info.is_managed, &info.device_ordinal};
  return driver().pointer_attributes(wanted.size(), wanted.data(), answers.data(), address) ==
                 success
             ? info
             : address_info();
}

/// Where kernels find pinned memory, or its end, on a GPU that cannot use the host's addresses. Any
/// other address stays as it is. A context must be current.
inline std::byte* find_alias(std::byte* address) {
  if (address == nullptr)
    return nullptr;
  for (const int back : {0, 1})
    if (const memory_type type = inspect(address - back).type; type != memory_type::unknown) {
      std::byte* alias = nullptr;
      return type == memory_type::host && driver().find_alias(&alias, address - back, 0) == success
                 ? alias + back
                 : address;
    }
  return address;
}

} // namespace hcamp::detail::cuda

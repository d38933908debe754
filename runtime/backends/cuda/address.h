/// \file
/// What the driver knows about an address.
#pragma once

#include "backends/cuda/driver.h"

#include <array>

namespace hcamp::detail::cuda {

struct address_info {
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

} // namespace hcamp::detail::cuda

/// \file
/// The addresses that a launch hands to its kernel.
#pragma once

#include <hcamp/kernel_abi.h>

#include <cstddef>
#include <cstring>
#include <span>

namespace hcamp::detail::backend {

/// Where the argument block holds a pointer's value, or a view's first element.
inline std::uint32_t address_offset(const hcamp_capture& capture) {
  return capture.kind == HCAMP_CAPTURE_POINTER ? capture.offset : capture.view_offset;
}

inline std::byte* address_at(std::span<const std::byte> arguments, std::uint32_t offset) {
  std::byte* address = nullptr;
  std::memcpy(static_cast<void*>(&address), &arguments[offset], sizeof address);
  return address;
}

/// For a GPU that sees pinned memory at another address than the host does.
template <typename Translate>
void translate_addresses(std::span<const hcamp_capture> captures, std::span<std::byte> arguments,
                         Translate as_kernels_see) {
  for (const hcamp_capture& capture : captures) {
    const std::uint32_t offset = address_offset(capture);
    const std::byte* const address = as_kernels_see(address_at(arguments, offset));
    std::memcpy(&arguments[offset], static_cast<const void*>(&address), sizeof address);
  }
}

} // namespace hcamp::detail::backend

/// \file
/// The addresses that a launch hands to its kernel.
#pragma once

#include "support/unaligned.h"

#include <hcamp/kernel_abi.h>

#include <algorithm>
#include <cstddef>
#include <span>

namespace hcamp::detail::backend {

/// Where the argument block holds a pointer's value, or a view's first element.
inline std::uint32_t address_offset(const hcamp_capture& capture) {
  return capture.kind == HCAMP_CAPTURE_POINTER ? capture.offset : capture.view_offset;
}

inline bool has_overlap(hcamp_overlap least, std::span<const hcamp_capture> captures,
                        std::span<const std::byte> arguments) {
  return std::ranges::any_of(captures, [&](const hcamp_capture& capture) {
    return capture.kind != HCAMP_CAPTURE_POINTER &&
           value_at<hcamp_bound_view>(arguments.data(), capture.view_offset).overlap >= least;
  });
}

/// For a GPU that sees pinned memory at another address than the host does.
template <typename Translate>
void translate_addresses(std::span<const hcamp_capture> captures, std::span<std::byte> arguments,
                         Translate as_kernels_see) {
  for (const hcamp_capture& capture : captures) {
    const std::uint32_t offset = address_offset(capture);
    store_at(arguments.data(), offset,
             as_kernels_see(value_at<std::byte*>(arguments.data(), offset)));
  }
}

} // namespace hcamp::detail::backend

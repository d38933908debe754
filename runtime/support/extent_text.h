/// \file
/// Extents as error messages show them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace hcamp::detail {

inline std::string extent_text(std::span<const std::int32_t> extent) {
  std::string text;
  for (const std::int32_t length : extent)
    text += (text.empty() ? "(" : ", ") + std::to_string(length);
  return text + ")";
}

} // namespace hcamp::detail

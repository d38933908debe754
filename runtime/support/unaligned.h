/// \file
/// Values among the bytes of a kernel object or an argument block, at any alignment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace hcamp::detail {

template <typename Value> Value value_at(const void* block, std::size_t offset) {
  Value value{};
  const auto bytes = std::as_writable_bytes(std::span<Value, 1>(&value, 1));
  std::copy_n(static_cast<const std::byte*>(block) + offset, bytes.size(), bytes.begin());
  return value;
}

template <typename Value> void store_at(void* block, std::size_t offset, const Value& value) {
  std::ranges::copy(std::as_bytes(std::span<const Value, 1>(&value, 1)),
                    static_cast<std::byte*>(block) + offset);
}

} // namespace hcamp::detail

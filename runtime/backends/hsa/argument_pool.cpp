#include "backends/hsa/argument_pool.h"

#include <hcamp/kernel_abi.h>

#include <algorithm>
#include <bit>

namespace hcamp::detail::hsa {

void argument_pool::returner::operator()(std::byte* block) const {
  const std::lock_guard lock(pool->mutex_);
  pool->spare_[bytes].push_back(block);
}

argument_pool::lease argument_pool::write(std::span<const std::byte> arguments) {
  const std::size_t bytes =
      std::bit_ceil(std::max<std::size_t>(arguments.size(), HCAMP_BLOCK_ALIGNMENT));
  const std::lock_guard lock(mutex_);
  std::vector<std::byte*>& spare = spare_[bytes];
  if (spare.empty()) {
    const std::size_t chunk_bytes = std::max<std::size_t>(bytes, 64 << 10);
    std::byte* const chunk = memory_.allocate_on_host(gpu_, gpu_.argument_pool, chunk_bytes);
    if (chunk == nullptr)
      gpu_.check(HSA_STATUS_ERROR_OUT_OF_RESOURCES, "allocate a kernel's arguments");
    for (std::size_t offset = 0; offset < chunk_bytes; offset += bytes)
      spare.push_back(chunk + offset);
  }
  std::byte* const block = spare.back();
  spare.pop_back();
  std::fill(std::ranges::copy(arguments, block).out, block + bytes, std::byte{0});
  return {block, {this, bytes}};
}

} // namespace hcamp::detail::hsa

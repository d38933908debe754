#include "raw_memory/freed_blocks.h"

#include "devices/program_kernels.h"
#include "process/shared_state.h"
#include "support/error.h"

#include <boost/align/align_down.hpp>
#include <boost/align/align_up.hpp>

#include <deque>

#include <sys/mman.h>
#include <unistd.h>

namespace hcamp::detail {
namespace {

constexpr std::size_t most_freed_blocks = 1024;
constexpr std::size_t most_freed_bytes = std::size_t{4} << 30;

struct quarantine {
  std::mutex mutex;
  std::deque<raw_block> blocks; ///< Oldest first.
  std::size_t bytes = 0;
};

void give_back_pages(const raw_block& block) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* const first = static_cast<std::byte*>(boost::alignment::align_up(block.start, page));
  auto* const last =
      static_cast<std::byte*>(boost::alignment::align_down(block.start + block.info.bytes, page));
  if (first < last)
    madvise(first, static_cast<std::size_t>(last - first), MADV_DONTNEED);
}

} // namespace

void deallocate_later(const raw_block& freed, void (*deallocate)(const raw_block&)) {
  if (!has_checked_kernels() || freed.info.device->is_gpu())
    return deallocate(freed);
  give_back_pages(freed);
  auto& held = shared<quarantine>();
  const std::lock_guard lock(held.mutex);
  held.bytes += freed.info.bytes;
  held.blocks.push_back(freed);
  while (held.blocks.size() > most_freed_blocks ||
         (held.blocks.size() > 1 && held.bytes > most_freed_bytes)) {
    held.bytes -= held.blocks.front().info.bytes;
    deallocate(held.blocks.front());
    held.blocks.pop_front();
  }
}

std::span<std::byte> freed_block_around(const std::byte* address) {
  auto& held = shared<quarantine>();
  const std::lock_guard lock(held.mutex);
  for (const raw_block& block : held.blocks)
    if (block.contains(address))
      return {block.start, block.info.bytes};
  return {};
}

} // namespace hcamp::detail

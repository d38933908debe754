#include "backends/cpu/scratch.h"

#include <atomic>
#include <new>

#include <pthread.h>
#include <sys/mman.h>

namespace hcamp::detail::cpu {
namespace {

/// Its pages cost nothing until a kernel touches them.
struct growing_block {
  /// If it fails, the block stays as it was.
  bool grow_to(std::size_t wanted) noexcept {
    if (wanted <= bytes && data != nullptr)
      return true;
    wanted += wanted == 0 ? 1 : 0;
    void* const moved = data != nullptr ? mremap(data, bytes, wanted, MREMAP_MAYMOVE)
                                        : mmap(nullptr, wanted, PROT_READ | PROT_WRITE,
                                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (moved == MAP_FAILED)
      return false;
    data = static_cast<std::byte*>(moved);
    bytes = wanted;
    return true;
  }

  std::byte* data = nullptr;
  std::size_t bytes = 0;
};

constinit std::mutex spare_block_mutex;
constinit growing_block spare_block;
constinit std::atomic<std::size_t> spare_block_bytes = 0;

/// A thread_local object would die too early for launches from static destructors.
growing_block* own_block() noexcept {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* owned) {
      auto* const block = static_cast<growing_block*>(owned);
      if (block->data != nullptr)
        munmap(block->data, block->bytes);
      delete block;
    });
    return created;
  }();
  auto* block = static_cast<growing_block*>(pthread_getspecific(key));
  if (block == nullptr) {
    block = new (std::nothrow) growing_block;
    pthread_setspecific(key, block);
  }
  return block;
}

} // namespace

bool reserve_scratch(std::size_t bytes) {
  if (bytes < spare_block_bytes.load(std::memory_order_acquire))
    return true;
  const std::lock_guard lock(spare_block_mutex);
  const bool has_grown = spare_block.grow_to(bytes + 1);
  spare_block_bytes = spare_block.bytes;
  return has_grown;
}

scratch_lease::scratch_lease(std::size_t bytes) noexcept {
  growing_block* block = own_block();
  if (block == nullptr || !block->grow_to(bytes)) {
    turn_ = std::unique_lock(spare_block_mutex);
    block = &spare_block;
  }
  data_ = block->data;
}

} // namespace hcamp::detail::cpu

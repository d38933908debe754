/// \file
/// The memory that AMD GPUs can use, which all of them see at the same addresses.
#pragma once

#include "backends/hsa/context.h"

#include <map>
#include <span>

namespace hcamp::detail::hsa {

/// Thread-safe. Lasts as long as the process. `gpu` is the one that asks.
class address_space {
public:
  /// Only before any other call.
  void add_gpu(hsa_agent_t gpu) { gpus_.push_back(gpu); }

  /// These give null if there is not enough memory. Every GPU can use the host's.
  std::byte* allocate_on_device(const context& gpu, hsa_amd_memory_pool_t pool, std::size_t bytes);
  std::byte* allocate_on_host(const context& gpu, hsa_amd_memory_pool_t pool, std::size_t bytes);
  void deallocate(const context& gpu, std::byte* memory) noexcept;

  /// For every GPU. They may see the memory at another address than the host does.
  void lock(const context& gpu, std::byte* memory, std::size_t bytes, bool is_fine_grained);
  void unlock(const context& gpu, std::byte* memory) noexcept;
  bool has_locks() const { return lock_count_.load(std::memory_order_relaxed) != 0; }
  /// Differs from the address only in locked memory and at its end.
  const std::byte* as_gpus_see(const std::byte* address);

  /// Lets `gpu` use all the memory that `owner` has and will have.
  void map(const context& gpu, const context& owner);
  void share(const context& gpu, std::byte* allocation, std::span<const hsa_agent_t> agents);

  /// These also know of memory that the program has had from ROCr itself.
  bool owns(const context& gpu, const void* address);
  bool reaches(const context& gpu, const void* address);

private:
  struct block {
    std::size_t bytes;
    const context* owner; ///< Null for host memory.
    std::vector<hsa_agent_t> users = {};
    std::byte* alias = nullptr; ///< Of locked memory.
  };
  using block_map = std::map<const std::byte*, block>;

  std::byte* allocate(const context& gpu, hsa_amd_memory_pool_t pool, block wanted);
  void add_users(const context& gpu, block_map::value_type& place,
                 std::span<const hsa_agent_t> agents);
  block_map::iterator find(const void* address);

  std::vector<hsa_agent_t> gpus_;
  std::mutex mutex_;
  block_map blocks_;
  std::map<const context*, std::vector<hsa_agent_t>> peers_;
  std::atomic<std::size_t> lock_count_ = 0;
};

} // namespace hcamp::detail::hsa

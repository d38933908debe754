#include "backends/hsa/address_space.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace hcamp::detail::hsa {
namespace {

bool has_agent(std::span<const hsa_agent_t> agents, hsa_agent_t agent) {
  return std::ranges::find(agents, agent.handle, &hsa_agent_t::handle) != agents.end();
}

/// What ROCr knows of an address that is in none of hcamp's blocks.
struct foreign_memory {
  foreign_memory(const context& gpu, const void* address) {
    hsa_amd_pointer_info_t info{};
    info.size = sizeof info;
    std::uint32_t count = 0;
    hsa_agent_t* users = nullptr;
    gpu.check(driver().amd_pointer_info(address, &info, std::malloc, &count, &users),
              "look up an address");
    // For locked memory, ROCr also answers to the host's address, which the GPU cannot use.
    const bool is_gpu_address = info.type != HSA_EXT_POINTER_TYPE_UNKNOWN &&
                                reinterpret_cast<std::uintptr_t>(address) -
                                        reinterpret_cast<std::uintptr_t>(info.agentBaseAddress) <
                                    info.sizeInBytes;
    is_own = is_gpu_address && info.type != HSA_EXT_POINTER_TYPE_LOCKED &&
             info.agentOwner.handle == gpu.agent.handle;
    is_reachable = is_own || (is_gpu_address && has_agent({users, count}, gpu.agent));
    std::free(users);
  }

  bool is_own;
  bool is_reachable;
};

} // namespace

std::byte* address_space::allocate_on_device(const context& gpu, hsa_amd_memory_pool_t pool,
                                             std::size_t bytes) {
  return allocate(gpu, pool, {bytes, &gpu, {gpu.agent}});
}

std::byte* address_space::allocate_on_host(const context& gpu, hsa_amd_memory_pool_t pool,
                                           std::size_t bytes) {
  return allocate(gpu, pool, {bytes, nullptr});
}

std::byte* address_space::allocate(const context& gpu, hsa_amd_memory_pool_t pool, block wanted) {
  gpu.require_working();
  wanted.bytes = std::max<std::size_t>(wanted.bytes, 1);
  void* memory = nullptr;
  const hsa_status_t code = driver().amd_memory_pool_allocate(pool, wanted.bytes, 0, &memory);
  if (code == HSA_STATUS_ERROR_OUT_OF_RESOURCES || code == HSA_STATUS_ERROR_INVALID_ALLOCATION)
    return nullptr;
  gpu.check(code, "allocate memory");

  auto* const start = static_cast<std::byte*>(memory);
  try {
    const std::lock_guard lock(mutex_);
    const auto& users = wanted.owner != nullptr ? peers_[wanted.owner] : gpus_;
    add_users(gpu, *blocks_.insert_or_assign(start, std::move(wanted)).first, users);
  } catch (...) {
    deallocate(gpu, start);
    throw;
  }
  return start;
}

void address_space::deallocate(const context& gpu, std::byte* memory) noexcept {
  // First, since another thread may be given the address at once.
  {
    const std::lock_guard lock(mutex_);
    blocks_.erase(memory);
  }
  if (!gpu.is_lost())
    driver().amd_memory_pool_free(memory);
}

void address_space::add_users(const context& gpu, block_map::value_type& place,
                              std::span<const hsa_agent_t> agents) {
  std::vector<hsa_agent_t> users = place.second.users;
  for (const hsa_agent_t agent : agents)
    if (!has_agent(users, agent))
      users.push_back(agent);
  if (users.size() == place.second.users.size())
    return;
  // The list replaces any earlier one.
  gpu.check(driver().amd_agents_allow_access(users.size(), users.data(), nullptr, place.first),
            "map memory");
  place.second.users = std::move(users);
}

void address_space::lock(const context& gpu, std::byte* memory, std::size_t bytes,
                         bool is_fine_grained) {
  const std::lock_guard lock(mutex_);
  void* alias = nullptr;
  gpu.check(is_fine_grained
                ? driver().amd_memory_lock_to_pool(memory, bytes, gpus_.data(), gpus_.size(),
                                                   gpu.host_pool, 0, &alias)
                : driver().amd_memory_lock(memory, bytes, gpus_.data(), gpus_.size(), &alias),
            "pin host memory");
  blocks_.emplace(memory, block{bytes, nullptr, gpus_, static_cast<std::byte*>(alias)});
  ++lock_count_;
}

void address_space::unlock(const context& gpu, std::byte* memory) noexcept {
  const std::lock_guard lock(mutex_);
  if (blocks_.erase(memory) == 0)
    return;
  --lock_count_;
  if (!gpu.is_lost())
    driver().amd_memory_unlock(memory);
}

const std::byte* address_space::as_gpus_see(const std::byte* address) {
  const std::lock_guard lock(mutex_);
  auto place = find(address);
  if (place == blocks_.end() && address != nullptr)
    place = find(address - 1);
  return place != blocks_.end() && place->second.alias != nullptr
             ? place->second.alias + (address - place->first)
             : address;
}

void address_space::map(const context& gpu, const context& owner) {
  const std::lock_guard lock(mutex_);
  if (has_agent(peers_[&owner], gpu.agent))
    return;
  for (auto& place : blocks_)
    if (place.second.owner == &owner)
      add_users(gpu, place, {&gpu.agent, 1});
  peers_[&owner].push_back(gpu.agent);
}

void address_space::share(const context& gpu, std::byte* allocation,
                          std::span<const hsa_agent_t> agents) {
  const std::lock_guard lock(mutex_);
  if (const auto place = find(allocation); place != blocks_.end())
    add_users(gpu, *place, agents);
}

bool address_space::owns(const context& gpu, const void* address) {
  const std::lock_guard lock(mutex_);
  const auto place = find(address);
  return place != blocks_.end() ? place->second.owner == &gpu : foreign_memory(gpu, address).is_own;
}

bool address_space::reaches(const context& gpu, const void* address) {
  const std::lock_guard lock(mutex_);
  const auto place = find(address);
  return place != blocks_.end() ? has_agent(place->second.users, gpu.agent)
                                : foreign_memory(gpu, address).is_reachable;
}

address_space::block_map::iterator address_space::find(const void* address) {
  const auto* const byte = static_cast<const std::byte*>(address);
  auto place = blocks_.upper_bound(byte);
  if (place == blocks_.begin())
    return blocks_.end();
  --place;
  return std::cmp_less(byte - place->first, place->second.bytes) ? place : blocks_.end();
}

} // namespace hcamp::detail::hsa

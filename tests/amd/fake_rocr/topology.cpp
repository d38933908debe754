/// \file
/// Agents, their instruction sets and their memory pools.
#include "state.h"

#include <algorithm>

namespace fake {
namespace {

template <typename List> auto& with_handle(List& all, std::uint64_t handle) {
  const auto found = std::ranges::find(all, handle, &List::value_type::handle);
  require(found != all.end(), "a handle is dead or foreign");
  return *found;
}

} // namespace

agent& agent_of(hsa_agent_t handle) { return with_handle(state().agents, handle.handle); }

const pool& pool_of(hsa_amd_memory_pool_t handle) {
  return with_handle(state().pools, handle.handle);
}

} // namespace fake

using namespace fake;

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void*), void* data) {
  FAKE_CALL();
  for (const agent& each : state().agents)
    if (const hsa_status_t code = callback({each.handle}, data); code != HSA_STATUS_SUCCESS)
      return code;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t handle, hsa_agent_info_t attribute, void* value) {
  FAKE_CALL();
  const agent& asked = agent_of(handle);
  switch (static_cast<int>(attribute)) {
  case HSA_AGENT_INFO_DEVICE:
    return answer(value, asked.type);
  case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return answer(value, asked.is_gpu() ? ring_slots : 0);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
    return answer(value, std::uint32_t{60});
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answer(value, std::array<char, 64>{"Fake Radeon"});
  case 0xa114: // HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES, whose flags are positions of bits.
    return asked.has("+old") ? HSA_STATUS_ERROR_INVALID_ARGUMENT
                             : answer(value, std::uint64_t{asked.has("+apu")} << 1);
  default:
    breach("the fake lacks an agent attribute");
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t handle, hsa_status_t (*callback)(hsa_isa_t, void*),
                                    void* data) {
  FAKE_CALL();
  return agent_of(handle).is_gpu() ? callback({handle.handle + 1}, data) : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void* value) {
  FAKE_CALL();
  const std::string& processor = agent_of({isa.handle - 1}).processor;
  const std::string name =
      "amdgcn-amd-amdhsa--" + processor + (processor.starts_with("gfx9") ? ":sramecc+:xnack-" : "");
  if (attribute == HSA_ISA_INFO_NAME_LENGTH)
    return answer(value, static_cast<std::uint32_t>(name.size() + 1));
  require(attribute == HSA_ISA_INFO_NAME, "the fake lacks an ISA attribute");
  std::memcpy(value, name.c_str(), name.size() + 1);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t handle, hsa_status_t (*callback)(hsa_amd_memory_pool_t, void*), void* data) {
  FAKE_CALL();
  for (const pool& each : state().pools)
    if (each.owner == &agent_of(handle))
      if (const hsa_status_t code = callback({each.handle}, data); code != HSA_STATUS_SUCCESS)
        return code;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t handle,
                                          hsa_amd_memory_pool_info_t attribute, void* value) {
  FAKE_CALL();
  const pool& asked = pool_of(handle);
  switch (attribute) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return answer(value, asked.segment);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    require(asked.segment == HSA_AMD_SEGMENT_GLOBAL, "only a global pool has flags");
    return answer(value, asked.flags);
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return answer(value, asked.owner->pool_bytes());
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
    return answer(value, asked.segment == HSA_AMD_SEGMENT_GLOBAL);
  default:
    breach("the fake lacks a pool attribute");
  }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t handle, hsa_amd_memory_pool_t memory,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void* value) {
  FAKE_CALL();
  const agent& user = agent_of(handle);
  const agent& owner = *pool_of(memory).owner;
  const hsa_amd_memory_pool_access_t access =
      &user == &owner          ? HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT
      : owner.has("+no-peers") ? HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED
                               : HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS)
    return answer(value, access);
  const bool has_link = access == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS)
    return answer(value, std::uint32_t{has_link});
  hsa_amd_memory_pool_link_info_t link{};
  link.atomic_support_32bit = link.atomic_support_64bit = has_link && !user.has("+no-atomics");
  return answer(value, link);
}

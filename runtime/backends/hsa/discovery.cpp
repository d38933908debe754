#include "backends/hsa/discovery.h"

#include "backends/hsa/device.h"
#include "process/shared_state.h"
#include "support/error.h"

#include <algorithm>
#include <array>

namespace hcamp::detail::hsa {
namespace {

/// All that the devices refer to. Fixed once discovery has ended.
struct machine {
  address_space memory;
  std::deque<context> gpus;
};

void require(hsa_status_t code) {
  if (code != HSA_STATUS_SUCCESS)
    throw error(HCAMP_FAILED, "AMD's HSA runtime failed: ", describe(code), ".");
}

/// `Value` must have the width that ROCr gives the attribute.
template <typename Value, typename Getter, typename... Subject>
Value ask(Getter getter, Subject... subject) {
  Value value{};
  require(getter(subject..., &value));
  return value;
}

template <typename Value> Value ask_agent(hsa_agent_t agent, int attribute) {
  return ask<Value>(driver().agent_get_info, agent, static_cast<hsa_agent_info_t>(attribute));
}

/// The first global pool that has all of `wanted` and none of `unwanted`. Their order varies.
hsa_amd_memory_pool_t find_pool(hsa_agent_t agent, std::uint32_t wanted,
                                std::uint32_t unwanted = 0) {
  std::vector<hsa_amd_memory_pool_t> pools;
  require(collect(pools, driver().amd_agent_iterate_memory_pools, agent));
  const auto getter = driver().amd_memory_pool_get_info;
  for (const hsa_amd_memory_pool_t pool : pools)
    if (ask<hsa_amd_segment_t>(getter, pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT) ==
            HSA_AMD_SEGMENT_GLOBAL &&
        ask<bool>(getter, pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED) &&
        (ask<std::uint32_t>(getter, pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS) &
         (wanted | unwanted)) == wanted)
      return pool;
  return {};
}

constexpr std::uint32_t for_arguments = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
constexpr std::uint32_t fine_grained = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
constexpr std::uint32_t coarse_grained = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;

/// The facts that all GPUs share. A CPU agent without memory of its own has no pools.
agent_facts find_host(std::span<const hsa_agent_t> cpus) {
  for (const hsa_agent_t cpu : cpus) {
    agent_facts facts;
    facts.host = cpu;
    facts.argument_pool = find_pool(cpu, for_arguments);
    if (facts.argument_pool.handle == 0)
      continue;
    // The memory for arguments is fine-grained too, but the GPU does not cache it.
    facts.host_pool = find_pool(cpu, fine_grained, for_arguments);
    if (facts.host_pool.handle == 0)
      facts.host_pool = facts.argument_pool;
    facts.coarse_host_pool = find_pool(cpu, coarse_grained);
    if (facts.coarse_host_pool.handle == 0)
      facts.coarse_host_pool = facts.host_pool;
    facts.ticks_per_second =
        ask<std::uint64_t>(driver().system_get_info, HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY);
    return facts;
  }
  throw error(HCAMP_FAILED, "AMD's HSA runtime offers no host memory for kernels' arguments.");
}

/// "gfx906" of "amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-". The most specific name is the first.
std::string find_processor(hsa_agent_t gpu) {
  std::vector<hsa_isa_t> all;
  require(collect(all, driver().agent_iterate_isas, gpu));
  if (all.empty())
    throw error(HCAMP_UNSUPPORTED, "AMD's HSA runtime names no instruction set for it.");
  std::vector<char> letters(
      ask<std::uint32_t>(driver().isa_get_info_alt, all[0], HSA_ISA_INFO_NAME_LENGTH) + 1);
  require(driver().isa_get_info_alt(all[0], HSA_ISA_INFO_NAME, letters.data()));
  std::string_view name = letters.data();
  name = name.substr(0, name.find(':'));
  return std::string(name.substr(name.rfind('-') + 1));
}

bool lacks_atomics(const agent_facts& facts) {
  const auto getter = driver().amd_agent_memory_pool_get_info;
  std::vector<hsa_amd_memory_pool_link_info_t> hops(ask<std::uint32_t>(
      getter, facts.agent, facts.host_pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS));
  if (hops.empty())
    return false;
  require(
      getter(facts.agent, facts.host_pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO, hops.data()));
  return !hops[0].atomic_support_64bit;
}

void inspect_gpu(agent_facts& facts) {
  facts.processor = find_processor(facts.agent);
  facts.device_pool = find_pool(facts.agent, coarse_grained);
  if (facts.device_pool.handle == 0)
    throw error(HCAMP_UNSUPPORTED, "this ", facts.processor, " has no memory of its own.");
  facts.fine_device_pool = find_pool(facts.agent, fine_grained);
  facts.ring_size = std::clamp<std::uint32_t>(
      1024, ask_agent<std::uint32_t>(facts.agent, HSA_AGENT_INFO_QUEUE_MIN_SIZE),
      ask_agent<std::uint32_t>(facts.agent, HSA_AGENT_INFO_QUEUE_MAX_SIZE));
  facts.lacks_atomics = lacks_atomics(facts);
}

bool is_part_of_cpu(const agent_facts& facts) {
  // HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES and its flag for an APU, which older releases lack.
  const auto memory_properties = static_cast<hsa_agent_info_t>(0xa114);
  constexpr std::uint8_t apu_flag = 2;
  if (std::array<std::uint8_t, 8> flags{};
      driver().agent_get_info(facts.agent, memory_properties, flags.data()) == HSA_STATUS_SUCCESS)
    return (flags[0] & apu_flag) != 0;
  constexpr std::array<std::uint32_t, 13> apus = {0x700,  0x703,  0x705, 0x801,  0x810,
                                                  0x902,  0x909,  0x90c, 0x1013, 0x1033,
                                                  0x1035, 0x1036, 0x1103};
  return std::ranges::count(apus, processor_number(facts.processor)) != 0;
}

/// An APU often has a small part of the host's memory, or only enough units to draw a desktop. The
/// first limit also finds one that HSA_OVERRIDE_GFX_VERSION has renamed.
backend::standing standing_of(const backend::properties& gpu, bool is_integrated) {
  constexpr std::uint64_t gibibyte = 1 << 30;
  if (gpu.memory_bytes <= gibibyte ||
      (is_integrated && (gpu.memory_bytes <= 2 * gibibyte || gpu.compute_units <= 2)))
    return backend::standing::minor;
  return is_integrated ? backend::standing::integrated : backend::standing::discrete;
}

backend::properties query_properties(const agent_facts& facts) {
  // One longer than ROCr's text, so that it ends.
  const auto product =
      ask_agent<std::array<char, 65>>(facts.agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  const std::uint32_t number = processor_number(facts.processor);
  return {.path = facts.path,
          .description =
              concat(product[0] != '\0' ? product.data() : "AMD GPU", " (", facts.processor, ")"),
          .version = (number / 0x1000 * 10 + number / 0x100 % 16) << 16 | number / 16 % 16,
          .memory_bytes = ask<std::size_t>(driver().amd_memory_pool_get_info, facts.device_pool,
                                           HSA_AMD_MEMORY_POOL_INFO_SIZE),
          .compute_units =
              ask_agent<std::uint32_t>(facts.agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT)};
}

/// ROCr aborts the program unless this succeeds, which suits a GPU that only others have used.
hsa_status_t on_system_event(const hsa_amd_event_t* event, void* data) {
  hsa_status_t outcome = HSA_STATUS_ERROR;
  const hsa_amd_gpu_memory_fault_info_t& fault = event->memory_fault;
  for (context& gpu : static_cast<machine*>(data)->gpus) {
    // Every kind of event starts with its agent.
    if (fault.agent.handle != gpu.agent.handle || !gpu.was_ever_used())
      continue;
    const bool is_read_only = (fault.fault_reason_mask & HSA_AMD_MEMORY_FAULT_READ_ONLY) != 0;
    gpu.lose_to_kernel(event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT
                           ? concat("a memory fault at ", is_read_only ? "the read-only" : "the",
                                    " address 0x", std::hex, fault.virtual_address)
                           : "a hardware failure or a reset",
                       nullptr);
    outcome = HSA_STATUS_SUCCESS;
  }
  return outcome;
}

void find_gpus(backend::discovery& found, void (*on_start)()) {
  // Any failure, a lack of permission included, is called "out of resources".
  if (driver().init() != HSA_STATUS_SUCCESS)
    throw error(HCAMP_UNSUPPORTED, "AMD's HSA runtime finds no AMD device that this user may "
                                   "open. If there is one, hc-info says what is missing.");
  on_start();
  std::vector<hsa_agent_t> agents;
  require(collect(agents, driver().iterate_agents));
  std::map<hsa_device_type_t, std::vector<hsa_agent_t>> by_type;
  for (const hsa_agent_t agent : agents)
    by_type[ask_agent<hsa_device_type_t>(agent, HSA_AGENT_INFO_DEVICE)].push_back(agent);
  if (by_type[HSA_DEVICE_TYPE_GPU].empty())
    throw error(HCAMP_UNSUPPORTED, "AMD's HSA runtime lists no GPU. It leaves out those that are "
                                   "newer than it is; hc-info says whether there is one.");

  const agent_facts host = find_host(by_type[HSA_DEVICE_TYPE_CPU]);
  auto& all = shared<machine>();
  std::vector<std::unique_ptr<backend::device>> devices;
  for (std::size_t ordinal = 0; const hsa_agent_t agent : by_type[HSA_DEVICE_TYPE_GPU]) {
    agent_facts facts = host;
    facts.path = concat("hsa:", ordinal++);
    facts.agent = agent;
    try {
      inspect_gpu(facts);
      backend::properties properties = query_properties(facts);
      properties.rank = standing_of(properties, is_part_of_cpu(facts));
      devices.push_back(
          make_device(all.gpus.emplace_back(facts), all.memory, std::move(properties)));
      all.memory.add_gpu(agent);
    } catch (const error& failure) {
      found.failures.push_back(concat(facts.path, " did not start: ", failure.what()));
    }
  }
  require(driver().amd_register_system_event_handler(on_system_event, &all));
  found.devices = std::move(devices);
}

} // namespace

backend::discovery discover(void (*on_start)()) {
  backend::discovery found;
  try {
    find_gpus(found, on_start);
  } catch (const error& failure) {
    found.failures.emplace_back(failure.what());
  }
  return found;
}

} // namespace hcamp::detail::hsa

#include "amd_topology.h"

#include "probe.h"

#include <llvm/Support/FormatVariadic.h>

#include <hsakmt.h>

#include <stdexcept>

#include <dlfcn.h>

namespace hcamp::info {
namespace {

void* find_in_thunk(const char* name) {
  static void* const library = dlopen("libhsakmt.so.1", RTLD_NOW | RTLD_LOCAL);
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr)
    throw std::runtime_error("libhsakmt cannot be loaded (" + std::string(dlerror()) +
                             "). Install libhsakmt1; programs do not need it.");
  return function;
}

void require_success(const char* name, HSAKMT_STATUS status) {
  if (status == HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED)
    throw std::runtime_error("libhsakmt cannot open /dev/kfd.");
  if (status != HSAKMT_STATUS_SUCCESS)
    throw std::runtime_error(llvm::formatv("{0} failed with status {1}.", name, int{status}));
}

#define CALL_THUNK(name, ...)                                                                      \
  require_success(#name, reinterpret_cast<decltype(&(name))>(find_in_thunk(#name))(__VA_ARGS__))

llvm::json::Array read_links(std::uint32_t node, std::uint32_t count) {
  std::vector<HsaIoLinkProperties> links(count);
  if (count != 0)
    CALL_THUNK(hsaKmtGetNodeIoLinkProperties, node, count, links.data());
  llvm::json::Array list;
  for (const HsaIoLinkProperties& link : links) {
    // The other flags mean nothing without the first.
    const auto flags = link.Flags.ui32;
    list.push_back(llvm::json::Object{{"to", link.NodeTo},
                                      {"type", link.IoLinkType == HSA_IOLINKTYPE_PCIEXPRESS ? "PCIe"
                                               : link.IoLinkType == HSA_IOLINK_TYPE_XGMI    ? "xGMI"
                                                                                         : "other"},
                                      {"atomics_32", !(flags.Override && flags.NoAtomics32bit)},
                                      {"atomics_64", !(flags.Override && flags.NoAtomics64bit)}});
  }
  return list;
}

std::uint64_t read_memory_bytes(std::uint32_t node, const HsaNodeProperties& facts) {
  std::vector<HsaMemoryProperties> banks(facts.NumMemoryBanks);
  if (!banks.empty())
    CALL_THUNK(hsaKmtGetNodeMemoryProperties, node, facts.NumMemoryBanks, banks.data());
  std::uint64_t bytes = 0;
  // The other kinds are ranges of addresses.
  for (const HsaMemoryProperties& bank : banks)
    if (bank.HeapType <= HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE)
      bytes += bank.SizeInBytes;
  return bytes;
}

llvm::json::Object read_node(std::uint32_t node) {
  HsaNodeProperties facts{};
  CALL_THUNK(hsaKmtGetNodeProperties, node, &facts);
  llvm::json::Object result{{"node", node},
                            {"cpu_cores", facts.NumCPUCores},
                            {"memory_bytes", read_memory_bytes(node, facts)},
                            {"links", read_links(node, facts.NumIOLinks)}};
  if (facts.NumFComputeCores == 0)
    return result;
  const auto id = facts.EngineId.ui32;
  result["architecture"] = llvm::formatv("gfx{0}{1:x-}{2:x-}", +id.Major, +id.Minor, +id.Stepping);
  result["compute_units"] = facts.NumFComputeCores / std::max(facts.NumSIMDPerCU, 1U);
  result["wavefront_size"] = facts.WaveFrontSize;
  result["pci_address"] =
      llvm::formatv("{0:x-4}:{1:x-2}:{2:x-2}.{3}", facts.Domain, facts.LocationId >> 8,
                    facts.LocationId >> 3 & 31, facts.LocationId & 7);
  return result;
}

} // namespace

llvm::json::Array read_amd_topology() {
  begin_step("reading the topology");
  CALL_THUNK(hsaKmtOpenKFD);
  HsaSystemProperties system{};
  CALL_THUNK(hsaKmtAcquireSystemProperties, &system);
  llvm::json::Array nodes;
  for (std::uint32_t node = 0; node < system.NumNodes; ++node)
    nodes.push_back(read_node(node));
  return nodes;
}

} // namespace hcamp::info

/// \file
/// A libhsakmt with one CPU node and the GPUs of FAKE_HSAKMT_GPUS, such as
/// "gfx906,gfx803+no-atomics", at PCI buses 3, 4 and so on. Without that variable it has no driver.
#include <hsakmt.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <dlfcn.h>

namespace {

std::vector<std::string> nodes;
bool has_snapshot = false;

void require(bool holds, const char* rule) {
  if (holds)
    return;
  std::fprintf(stderr, "fake libhsakmt: breach: %s\n", rule);
  std::abort();
}

HsaNodeProperties properties_of(HSAuint32 node) {
  require(has_snapshot && node < nodes.size(), "there is no such node");
  HsaNodeProperties facts{};
  if (node == 0) {
    facts.NumCPUCores = 16;
    facts.NumMemoryBanks = 1;
    facts.NumIOLinks = nodes.size() - 1;
    return facts;
  }
  const unsigned long digits = std::stoul(nodes[node].substr(3), nullptr, 16);
  facts.EngineId.ui32.Major = (digits >> 12) * 10 + (digits >> 8 & 15);
  facts.EngineId.ui32.Minor = digits >> 4 & 15;
  facts.EngineId.ui32.Stepping = digits & 15;
  facts.NumFComputeCores = 240;
  facts.NumSIMDPerCU = 4;
  facts.WaveFrontSize = facts.EngineId.ui32.Major >= 10 ? 32 : 64;
  facts.LocationId = (node + 2) << 8;
  facts.NumMemoryBanks = 2;
  facts.NumIOLinks = 1;
  return facts;
}

} // namespace

HSAKMT_STATUS hsaKmtOpenKFD() {
  const auto count =
      reinterpret_cast<long (*)(const char*)>(dlsym(RTLD_DEFAULT, "fake_rocr_count"));
  require(count == nullptr || count("hsa_init") == 0, "libhsakmt shares a process with ROCr");
  const char* const gpus = std::getenv("FAKE_HSAKMT_GPUS");
  if (gpus == nullptr)
    return HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED;
  std::istringstream list(std::string("cpu,") + gpus);
  for (std::string node; std::getline(list, node, ',');)
    nodes.push_back(node);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAcquireSystemProperties(HsaSystemProperties* system) {
  require(!nodes.empty(), "the driver is not open");
  has_snapshot = true;
  *system = {static_cast<HSAuint32>(nodes.size()), 0, 0, 0};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeProperties(HSAuint32 node, HsaNodeProperties* facts) {
  *facts = properties_of(node);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count,
                                            HsaMemoryProperties* banks) {
  require(count == properties_of(node).NumMemoryBanks, "the number of banks is wrong");
  banks[0].HeapType = node == 0 ? HSA_HEAPTYPE_SYSTEM : HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE;
  banks[0].SizeInBytes = HSAuint64{node == 0 ? 64U : 16U} << 30;
  if (node != 0) {
    banks[1].HeapType = HSA_HEAPTYPE_DEVICE_SVM;
    banks[1].SizeInBytes = HSAuint64{1} << 47;
  }
  return HSAKMT_STATUS_SUCCESS;
}

/// As in the driver, only the link from the GPU tells what the path between the two can do.
HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count,
                                            HsaIoLinkProperties* links) {
  require(count == properties_of(node).NumIOLinks, "the number of links is wrong");
  for (HSAuint32 i = 0; i < count; ++i) {
    links[i] = {};
    links[i].IoLinkType = HSA_IOLINKTYPE_PCIEXPRESS;
    links[i].NodeFrom = node;
    links[i].NodeTo = node == 0 ? i + 1 : 0;
    links[i].Flags.LinkProperty = nodes[node].ends_with("+no-atomics") ? 0xd : 0x1;
  }
  return HSAKMT_STATUS_SUCCESS;
}

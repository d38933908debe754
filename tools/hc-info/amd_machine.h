/// \file
/// Compares the PCI bus, the device files, the kernel driver's nodes and ROCr's list, to find where
/// an AMD GPU gets lost.
#pragma once

#include <llvm/Support/JSON.h>

#include <chrono>

namespace hcamp::info {

/// Adds "amd" to a report that has its accelerators, and adds to its "problems".
void examine_amd_machine(llvm::json::Object& report, std::chrono::seconds limit);

} // namespace hcamp::info

/// \file
/// Collects what the runtime must know of a checked kernel, and writes its hcamp_checked_code.
#pragma once

#include "ir/kernel.h"

#include <hcamp/checked_kernel.h>

#include <llvm/Support/Alignment.h>

namespace hcamp::compiler::checker {

/// See hcamp_check_site.
struct site {
  hcamp_check_kind kind;
  hcamp_check_access_kind access = HCAMP_CHECK_READ;
  std::uint32_t flags = 0;
  std::uint32_t rank = 0;
  std::string name{};
  std::string place{};
  std::string calls{};
};

struct tile_variable {
  std::string name;
  llvm::Type* type;
  std::uint64_t offset;
};

struct code_description {
  /// Gives its number.
  std::uint32_t add_site(site details);
  /// Adds the kernel's hcamp_cpu_entry, and the runtime's pointer to the argument block.
  llvm::Function& add_entry(llvm::Function& body, kernel_interface& interface) const;

  std::vector<site> sites;
  std::vector<tile_variable> tile_variables;
  std::uint64_t frame_bytes = 0;
  llvm::Align alignment{HCAMP_BLOCK_ALIGNMENT};
  std::uint32_t exchange_bytes = 0;
};

} // namespace hcamp::compiler::checker

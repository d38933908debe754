/// \file
/// Which AMD GPUs to build for, and the files that this needs.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace hcamp::driver {

struct amd_options {
  /// Gives false if the option is not about AMD GPUs.
  bool take(llvm::StringRef option);
  /// Of ROCm's device libraries, if an option names it.
  std::optional<std::string> library_folder() const;

  std::vector<std::string> targets;
  std::optional<std::string> rocm_path;
  std::optional<std::string> device_library_path;
};

/// Gives the plugin's arguments. Without targets it uses those of HCC_AMDGPU_TARGET, or else the
/// GPUs in the machine, and only warns if it cannot build for one of the latter.
llvm::Expected<std::vector<std::string>> amd_plugin_settings(const amd_options& given,
                                                             std::vector<std::string>& warnings);

} // namespace hcamp::driver

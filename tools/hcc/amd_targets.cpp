#include "amd_targets.h"

#include "gpu_tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/VersionTuple.h>
#include <llvm/TargetParser/TargetParser.h>

#include <set>

namespace hcamp::driver {
namespace {

using processor_set = std::set<std::string>;

std::string environment_text(llvm::StringRef name) {
  return llvm::sys::Process::GetEnv(name).value_or("");
}

std::string processor_name(unsigned major, unsigned minor, unsigned stepping) {
  return "gfx" + llvm::utostr(major) + llvm::utohexstr(minor, true) +
         llvm::utohexstr(stepping, true);
}

/// Asks the kernel's driver, so that building needs neither ROCr nor the right to use the GPU.
processor_set processors_in_machine() {
  processor_set found;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator node(
           environment_text("HCAMP_MACHINE_ROOT") + "/sys/class/kfd/kfd/topology/nodes", failure),
       end;
       !failure && node != end; node.increment(failure)) {
    const auto properties = llvm::MemoryBuffer::getFileAsStream(node->path() + "/properties");
    llvm::StringRef value =
        properties ? (*properties)->getBuffer().split("gfx_target_version ").second : "";
    if (unsigned version = 0; !value.consumeInteger(10, version) && version != 0)
      found.insert(processor_name(version / 10000, version / 100 % 100, version % 100));
  }
  // ROCr then takes every GPU for that processor.
  if (llvm::VersionTuple claimed;
      !found.empty() && !claimed.tryParse(environment_text("HSA_OVERRIDE_GFX_VERSION")))
    found = {processor_name(claimed.getMajor(), claimed.getMinor().value_or(0),
                            claimed.getSubminor().value_or(0))};
  return found;
}

/// Empty if there can be no code for it. Before gfx7 there are no flat addresses.
llvm::StringRef supported_processor(llvm::StringRef target) {
  // The code suits every setting of the features that may follow the name.
  const llvm::StringRef name =
      llvm::AMDGPU::getArchNameAMDGCN(llvm::AMDGPU::parseArchAMDGCN(target.split(':').first));
  return llvm::AMDGPU::getIsaVersion(name).Major >= 7 && !name.ends_with("generic") ? name : "";
}

llvm::Error unknown_target(llvm::StringRef target) {
  llvm::SmallVector<llvm::StringRef> known;
  llvm::AMDGPU::fillValidArchListAMDGCN(known);
  llvm::erase_if(known, [](llvm::StringRef name) { return supported_processor(name) != name; });
  return llvm::createStringError("'" + target +
                                 "' is no AMD GPU that hcc can build for; hc-info names those in "
                                 "this machine, and NVIDIA GPUs need no option. The targets are " +
                                 llvm::join(known, ", "));
}

llvm::Expected<processor_set> named_processors(llvm::ArrayRef<std::string> targets) {
  processor_set processors;
  for (const std::string& list : targets)
    for (const llvm::StringRef target : llvm::split(list, ',')) {
      const processor_set meant = target == "native" || target == "auto"
                                      ? processors_in_machine()
                                      : processor_set{target.trim().str()};
      if (meant.empty())
        return llvm::createStringError("the target '" + target +
                                       "' needs an AMD GPU in this machine; name one, as in "
                                       "--offload-arch=gfx90a");
      for (const std::string& name : meant) {
        if (supported_processor(name).empty())
          return unknown_target(name);
        processors.emplace(supported_processor(name));
      }
    }
  return processors;
}

llvm::Expected<std::vector<std::string>> settings_for(llvm::ArrayRef<std::string> targets,
                                                      const amd_options& given) {
  llvm::Expected<processor_set> processors = named_processors(targets);
  if (!processors)
    return processors.takeError();
  llvm::Expected<std::string> ocml = find_ocml(given.library_folder());
  if (!ocml)
    return ocml.takeError();
  llvm::Expected<std::string> lld = find_lld();
  if (!lld)
    return lld.takeError();
  std::vector<std::string> settings = {"ocml=" + *ocml, "lld=" + *lld};
  for (const std::string& name : *processors)
    settings.push_back("amdgpu=" + name);
  return settings;
}

} // namespace

bool amd_options::take(llvm::StringRef option) {
  if (option.consume_front("--amdgpu-target=") || option.consume_front("-amdgpu-target=") ||
      option.consume_front("--offload-arch="))
    targets.emplace_back(option);
  else if (option.consume_front("--rocm-path="))
    rocm_path = option;
  else if (option.consume_front("--rocm-device-lib-path="))
    device_library_path = option;
  else
    return false;
  return true;
}

std::optional<std::string> amd_options::library_folder() const {
  return device_library_path || !rocm_path ? device_library_path : *rocm_path + "/amdgcn/bitcode";
}

llvm::Expected<std::vector<std::string>> amd_plugin_settings(const amd_options& given,
                                                             std::vector<std::string>& warnings) {
  std::vector<std::string> targets = given.targets;
  if (std::string listed = environment_text("HCC_AMDGPU_TARGET");
      targets.empty() && !listed.empty())
    targets.push_back(std::move(listed));
  if (llvm::ArrayRef(targets).equals({"none"}))
    return std::vector<std::string>();
  if (!targets.empty())
    return settings_for(targets, given);

  const auto warn_of_machine = [&](const std::string& gpus, const std::string& cause) {
    warnings.push_back("building no code for this machine's " + gpus + ": " + cause);
  };
  for (const std::string& name : processors_in_machine()) {
    if (supported_processor(name).empty())
      warn_of_machine(name, "LLVM " LLVM_VERSION_STRING " cannot compile for it");
    else
      targets.push_back(name);
  }
  std::vector<std::string> settings;
  if (!targets.empty())
    if (llvm::Error failure = settings_for(targets, given).moveInto(settings))
      warn_of_machine(llvm::join(targets, ", "), llvm::toString(std::move(failure)));
  return settings;
}

} // namespace hcamp::driver

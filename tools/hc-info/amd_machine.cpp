#include "amd_machine.h"

#include "probe.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <cstring>
#include <set>

#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hcamp::info {
namespace {

std::string in_machine(const llvm::Twine& path) {
  return (llvm::sys::Process::GetEnv("HCAMP_MACHINE_ROOT").value_or("") + path).str();
}

std::set<std::string> names_in(const std::string& folder) {
  std::set<std::string> names;
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure))
    names.emplace(llvm::sys::path::filename(entry->path()));
  return names;
}

bool begins_with(const std::string& path, llvm::StringRef text) {
  const auto file = llvm::MemoryBuffer::getFileAsStream(path);
  return file && (*file)->getBuffer().starts_with(text);
}

/// Empty if the device file opens. libhsakmt gives one status for every cause.
std::string why_closed(const std::string& device) {
  const int file = open(in_machine(device).c_str(), O_RDWR | O_CLOEXEC);
  if (file >= 0) {
    close(file);
    return "";
  }
  const int cause = errno;
  if (cause == ENOENT)
    return device +
           " does not exist. Load the amdgpu driver, or pass the device to this container.";
  struct stat file_status{};
  if (cause == EACCES && stat(in_machine(device).c_str(), &file_status) == 0)
    if (const group* const owners = getgrgid(file_status.st_gid))
      return "this user may not open " + device + ". Join its group, '" +
             printable(owners->gr_name) + "', and log in again.";
  return device + " cannot be opened: " + std::strerror(cause) + ".";
}

class amd_examiner {
public:
  explicit amd_examiner(llvm::json::Object& report)
      : accelerators_(*report.getArray("accelerators")), problems_(*report.getArray("problems")) {}

  llvm::json::Object examine(std::chrono::seconds limit) {
    const std::string driver_fault = why_closed("/dev/kfd");
    llvm::json::Object result{{"kfd_is_open", driver_fault.empty()}};
    if (llvm::Expected<llvm::json::Value> nodes = probe("amd-topology", limit))
      nodes_ = std::move(*nodes->getAsArray());
    else
      result["topology_error"] = llvm::toString(nodes.takeError());

    llvm::json::Array cards;
    const std::string bus = in_machine("/sys/bus/pci/devices/");
    for (const std::string& address : names_in(bus))
      // Display controllers, and processing accelerators.
      if (begins_with(bus + address + "/vendor", "0x1002") &&
          (begins_with(bus + address + "/class", "0x03") ||
           begins_with(bus + address + "/class", "0x12"))) {
        cards.push_back(printable(address));
        check_card(printable(address), bus + address);
      }
    if (!driver_fault.empty() && (!cards.empty() || llvm::sys::fs::exists(in_machine("/dev/kfd"))))
      problems_.push_back(driver_fault);
    for (const llvm::json::Value& node : nodes_)
      if (node.getAsObject()->get("architecture") != nullptr)
        check_gpu(*node.getAsObject());
    result["pci_gpus"] = std::move(cards);
    result["nodes"] = std::move(nodes_);
    return result;
  }

private:
  void check_card(const std::string& address, const std::string& folder) {
    for (const std::string& name : names_in(folder + "/drm"))
      if (name.starts_with("renderD"))
        if (std::string fault = why_closed("/dev/dri/" + printable(name)); !fault.empty())
          return problems_.push_back(std::move(fault));
    // The partitions of one GPU differ in the last digit.
    const bool has_node = llvm::any_of(nodes_, [&](const llvm::json::Value& node) {
      return node.getAsObject()->getString("pci_address").value_or("").split('.').first ==
             llvm::StringRef(address).split('.').first;
    });
    if (!has_node && !nodes_.empty())
      problems_.push_back(
          "the kernel's driver has skipped the AMD GPU at " + address +
          ". If dmesg says \"PCI rejects atomics\", its slot lacks PCIe atomics: "
          "move it to a PCIe 3 slot on the CPU's own lanes, or update its firmware.");
  }

  void check_gpu(const llvm::json::Object& node) {
    const std::string architecture = node.getString("architecture")->str();
    const std::string name = "the " + architecture + " at " + node.getString("pci_address")->str();
    for (const llvm::json::Value& entry : *node.getArray("links"))
      if (const llvm::json::Object& link = *entry.getAsObject();
          is_cpu(*link.getInteger("to")) && !*link.getBoolean("atomics_64"))
        problems_.push_back(name + " has no PCIe atomics on its link to the CPU. Some GPUs work "
                                   "without; hc-info --test tries it. If that fails, move it to a "
                                   "PCIe 3 slot on the CPU's own lanes.");
    if (llvm::none_of(accelerators_, [&](const llvm::json::Value& accelerator) {
          return accelerator.getAsObject()
              ->getString("description")
              ->ends_with("(" + architecture + ")");
        }))
      problems_.push_back("AMD's HSA runtime does not offer " + name +
                          ". It leaves out GPUs that are newer than it is, and those that "
                          "ROCR_VISIBLE_DEVICES hides. Install a ROCm that supports " +
                          architecture + ".");
  }

  bool is_cpu(std::size_t node) const {
    return node < nodes_.size() && nodes_[node].getAsObject()->get("architecture") == nullptr;
  }

  const llvm::json::Array& accelerators_;
  llvm::json::Array& problems_;
  llvm::json::Array nodes_;
};

} // namespace

void examine_amd_machine(llvm::json::Object& report, std::chrono::seconds limit) {
  llvm::json::Object findings = amd_examiner(report).examine(limit);
  report["amd"] = std::move(findings);
}

} // namespace hcamp::info

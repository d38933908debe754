#include "text.h"

#include <llvm/Support/FormatVariadic.h>

namespace hcamp::info {
namespace {

using llvm::json::Object;

auto objects_in(const Object& parent, llvm::StringRef key) {
  return llvm::map_range(*parent.getArray(key), [](const llvm::json::Value& each) -> const Object& {
    return *each.getAsObject();
  });
}

std::string memory_of(const Object& owner) {
  return llvm::formatv("{0:f1} GiB", *owner.getNumber("memory_bytes") / (1 << 30));
}

void print_accelerator(const Object& device, llvm::raw_ostream& out) {
  out << llvm::formatv("  {0,-7} {1}{2}\n", *device.getString("path"),
                       *device.getString("description"),
                       *device.getBoolean("is_default") ? " [default]" : "");
  constexpr unsigned margin = 10;
  if (!*device.getBoolean("runs_kernels")) {
    out.indent(margin) << "holds data, and runs no kernels\n";
    return;
  }
  out.indent(margin) << memory_of(device)
                     << (*device.getBoolean("shares_host_memory") ? " of the host's memory"
                                                                  : " of its own")
                     << ", compute units: " << *device.getInteger("compute_units")
                     << ", tile memory: " << *device.getInteger("max_tile_bytes") / 1024 << " KiB"
                     << (*device.getBoolean("is_emulated") ? ", emulated\n" : "\n");
  if (const Object* const test = device.getObject("test"))
    out.indent(margin) << (*test->getBoolean("passed") ? "test passed" : "test FAILED: ")
                       << test->getString("error").value_or("") << '\n';
}

void print_node(const Object& node, llvm::raw_ostream& out) {
  out << "  node " << *node.getInteger("node") << ": ";
  if (const auto architecture = node.getString("architecture"))
    out << *architecture << " at " << *node.getString("pci_address") << ", "
        << *node.getInteger("compute_units") << " compute units, wavefronts of "
        << *node.getInteger("wavefront_size");
  else
    out << "CPU, " << *node.getInteger("cpu_cores") << " cores";
  out << ", " << memory_of(node) << '\n';
  for (const Object& link : objects_in(node, "links"))
    out << "    to node " << *link.getInteger("to") << ": " << *link.getString("type") << ", "
        << (*link.getBoolean("atomics_64")   ? "atomics"
            : *link.getBoolean("atomics_32") ? "32-bit atomics only"
                                             : "no atomics")
        << '\n';
}

void print_amd_machine(const Object& amd, llvm::raw_ostream& out) {
  out << "\nAMD's kernel driver\n  GPUs on the PCI bus:";
  for (const llvm::json::Value& address : *amd.getArray("pci_gpus"))
    out << ' ' << *address.getAsString();
  out << (amd.getArray("pci_gpus")->empty() ? " none\n" : "\n");
  out << "  /dev/kfd " << (*amd.getBoolean("kfd_is_open") ? "opens\n" : "does not open\n");
  if (const auto error = amd.getString("topology_error"))
    out << "  no topology: " << *error << '\n';
  for (const Object& node : objects_in(amd, "nodes"))
    print_node(node, out);
}

} // namespace

void print_as_text(const Object& report, llvm::raw_ostream& out) {
  out << "Accelerators\n";
  for (const Object& device : objects_in(report, "accelerators"))
    print_accelerator(device, out);
  if (!report.getArray("absent")->empty())
    out << "\nAbsent\n";
  for (const Object& absence : objects_in(report, "absent"))
    out << "  " << *absence.getString("reason") << '\n';
  print_amd_machine(*report.getObject("amd"), out);
  if (!report.getArray("problems")->empty())
    out << "\nProblems\n";
  for (const llvm::json::Value& problem : *report.getArray("problems"))
    out << "  - " << *problem.getAsString() << '\n';
}

} // namespace hcamp::info

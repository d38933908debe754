#include "targets/nvptx/compile.h"

#include "lowering/llvm_passes.h"
#include "lowering/tile_memory.h"
#include "targets/nvptx/divergent_barriers.h"
#include "targets/nvptx/entry.h"
#include "targets/nvptx/libdevice.h"
#include "targets/nvptx/memory.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace hcamp::compiler::nvptx {
namespace {

/// The most that a PTX entry may declare; more must be dynamic.
constexpr std::uint32_t most_static_shared_bytes = 48 * 1024;

} // namespace

// The driver compiles this for whichever GPU it finds, from Pascal on.
compiler::compiler(const options& settings)
    : settings_(settings), machine_(make_target_machine("nvptx64-nvidia-cuda", "sm_60", "+ptx63")) {
}

compiler::~compiler() = default;

image compiler::compile(kernel_module kernel, const kernel_interface& interface) {
  image result;
  result.target = HCAMP_TARGET_PTX;
  result.entry = kernel.body->getName();
  if (!settings_.emits_ptx) {
    result.absence = "it was built for the CPU alone. Rebuild it without -cpu";
    return result;
  }
  if (interface.exchanges_in_wavefronts)
    schedule_divergent_barriers(kernel);
  if (tile_bytes_of(*kernel.module) > most_static_shared_bytes) {
    result.absence = "its tile_static variables take more than 48 KiB. Make them smaller";
    return result;
  }

  llvm::Module& module = *kernel.module;
  llvm::StripDebugInfo(module);
  module.setTargetTriple(machine_->getTargetTriple().str());
  module.setDataLayout(machine_->createDataLayout());
  assign_address_spaces(kernel);
  lower_memory_ordering(*kernel.body);
  if (llvm::Error failure = link_math(kernel, settings_.libdevice)) {
    result.absence = llvm::toString(std::move(failure));
    return result;
  }
  make_entry(kernel, interface);

  run_passes(module, settings_.optimises ? "default<O3>" : "function(nvvm-reflect),default<O0>",
             machine_.get());
  result.ptx = emit_file(module, *machine_, llvm::CodeGenFileType::AssemblyFile);
  return result;
}

} // namespace hcamp::compiler::nvptx

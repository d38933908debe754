#include "targets/checked/plain_kernels.h"

#include "ir/llvm_passes.h"
#include "lowering/flatten.h"
#include "lowering/math_functions.h"
#include "lowering/tile_memory.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::checker {

plain_kernels::plain_kernels(const llvm::Module& source, llvm::ArrayRef<kernel_interface> kernels,
                             llvm::function_ref<void(llvm::Module&)> prepare) {
  const std::unique_ptr<llvm::Module> module = llvm::CloneModule(source);
  module->setIsNewDbgInfoFormat(true);
  prepare(*module);
  run_passes(*module, "function(sroa)");
  lower_tile_memory(*module);
  lower_math_primitives(*module);
  std::vector<kernel_module> flat = flatten_kernels(*module, kernels, /*optimises=*/false);
  for (auto&& [code, interface] : llvm::zip(flat, kernels))
    by_descriptor_.try_emplace(interface.descriptor_symbol, entry{std::move(code), interface});
}

plain_kernels::entry plain_kernels::take(const lowered_kernel& lowered) {
  entry taken = std::move(by_descriptor_[lowered.interface.descriptor_symbol]);
  taken.code.body->setName(lowered.code.body->getName());
  return taken;
}

void adopt_uses(const kernel_interface& lowered, kernel_interface& interface) {
  interface.captures = lowered.captures;
  for (variable& entry : interface.variables) {
    const auto twin = llvm::find_if(lowered.variables, [&](const variable& other) {
      return other.address_symbol == entry.address_symbol;
    });
    entry.flags = twin != lowered.variables.end()
                      ? twin->flags
                      : entry.flags & ~(HCAMP_VARIABLE_WRITTEN | HCAMP_VARIABLE_FOLLOWED);
  }
}

} // namespace hcamp::compiler::checker

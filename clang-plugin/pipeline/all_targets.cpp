#include "pipeline/all_targets.h"

#include "ir/passes.h"
#include "ir/remarks.h"
#include "lowering/workers.h"
#include "pipeline/packed_results.h"

#include <llvm/IR/DiagnosticHandler.h>

namespace hcamp::compiler {
namespace {

/// What a user reads must come from this process, and in order.
bool is_narrated(const llvm::LLVMContext& context) {
  return prints_any_pass() || context.getDiagHandlerPtr()->isAnyRemarkEnabled(remark_source);
}

} // namespace

std::vector<compiled_kernel> compile_for_all(llvm::ArrayRef<std::unique_ptr<target>> targets,
                                             llvm::ArrayRef<lowered_kernel> kernels,
                                             llvm::ArrayRef<effort> efforts) {
  const auto compile = [&](auto some, std::size_t number, compiled_kernel& result) {
    const kernel_interface& interface = kernels[number].interface;
    for (const std::unique_ptr<target>& each : some) {
      const bool has_twin = each == targets.front() ? interface.is_for_gpus : interface.is_for_cpus;
      const effort_scope bounded(has_twin ? effort::least : efforts[number]);
      each->compile(kernels[number], result);
    }
  };
  llvm::LLVMContext& context = kernels.front().code.module->getContext();
  const auto shared = is_narrated(context)
                          ? targets.take_front(0)
                          : targets.take_while(std::mem_fn(&target::treats_kernels_apart));
  const std::vector<std::string> packed =
      share_tasks(shared.empty() ? 0 : kernels.size(), [&](std::size_t number) {
        compiled_kernel result{kernels[number].interface, {}};
        compile(shared, number, result);
        return pack_result(result, kernels[number].interface);
      });

  std::vector<compiled_kernel> compiled;
  for (const auto& [number, kernel] : llvm::enumerate(kernels)) {
    compiled_kernel& result = compiled.emplace_back(compiled_kernel{kernel.interface, {}});
    const bool is_begun = !packed.empty() && unpack_result(packed[number], result, context);
    compile(targets.drop_front(is_begun ? shared.size() : 0), number, result);
  }
  for (const std::unique_ptr<target>& each : targets)
    each->finish(compiled);
  return compiled;
}

} // namespace hcamp::compiler

#include "targets/amdgpu/compile.h"

#include "ir/effort.h"
#include "ir/llvm_passes.h"
#include "ir/passes.h"
#include "lowering/isolation.h"
#include "targets/amdgpu/atomics.h"
#include "targets/amdgpu/clocks.h"
#include "targets/amdgpu/code_object.h"
#include "targets/amdgpu/entry.h"
#include "targets/amdgpu/lanes.h"
#include "targets/amdgpu/memory.h"
#include "targets/amdgpu/ocml.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Target/TargetMachine.h>

namespace hcamp::compiler::amdgpu {
namespace {

/// Every ROCr since 4.1 reads this version, and it needs no hidden arguments on any processor.
constexpr unsigned code_object_version = 400;

void adopt_target(llvm::Module& module, const llvm::TargetMachine& machine) {
  module.setTargetTriple(machine.getTargetTriple().str());
  // The one type that the host aligns otherwise, which would move the members of structures.
  module.setDataLayout(machine.createDataLayout().getStringRepresentation() + "-i128:128");
}

bool uses_long_double(const llvm::Function& body) {
  const auto is_long = [](const llvm::Value* value) {
    return value->getType()->isX86_FP80Ty() || value->getType()->isFP128Ty();
  };
  return llvm::any_of(llvm::instructions(body), [&](const llvm::Instruction& instruction) {
    return llvm::any_of(instruction.operand_values(), is_long);
  });
}

/// Leaves an entry for the processor, or gives the reason and the remedy.
llvm::Error retarget(kernel_module& kernel, const kernel_interface& interface, const processor& gpu,
                     const llvm::TargetMachine& machine) {
  if (uses_long_double(*kernel.body))
    return llvm::createStringError("it computes with long double. Use double");
  // First, since AMD's data layout would put a new tile variable in global memory.
  lower_lane_exchanges(kernel, interface, gpu);
  adopt_target(*kernel.module, machine);
  call_ocml(*kernel.body);
  if (llvm::Error failure = check_memory_limits(kernel))
    return failure;
  lower_atomics(*kernel.body, interface);
  choose_clocks(*kernel.module, gpu);
  run(pass::amdgpu_entry, *kernel.module, [&] {
    assign_address_spaces(kernel);
    make_entry(kernel, interface);
  });
  if (interface.exchanges_in_wavefronts && gpu.defaults_to_32_lanes())
    kernel.body->addFnAttr("target-features", "+wavefrontsize64");
  return llvm::Error::success();
}

/// The runtime writes the argument block and nothing after it.
void forbid_hidden_arguments(llvm::Module& module) {
  if (const llvm::Function* const reader = module.getFunction("llvm.amdgcn.implicitarg.ptr");
      reader != nullptr && !reader->use_empty())
    llvm::report_fatal_error("an AMD kernel reads hidden arguments; please report this");
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      function.addFnAttr("amdgpu-no-implicitarg-ptr");
}

/// The link of the code object would fail for all of its kernels.
void require_definitions(llvm::StringRef object) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object, ""}));
  for (const llvm::object::SymbolRef& symbol : file->symbols())
    if ((llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0)
      fail_for_lack_of(llvm::cantFail(symbol.getName()));
}

/// A kernel with its entry, and the image that awaits its code.
struct candidate {
  kernel_module kernel;
  const kernel_interface* interface;
  image* result;
};

llvm::Expected<std::string> emit_object(llvm::ArrayRef<candidate> candidates, const processor& gpu,
                                        llvm::TargetMachine& machine, llvm::StringRef ocml) {
  llvm::Module all("kernels", candidates.front().kernel.module->getContext());
  adopt_target(all, machine);
  all.addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", code_object_version);
  llvm::Linker linker(all);
  for (const candidate& each : candidates)
    linker.linkInModule(each.kernel.clone().module);
  link_ocml(all, gpu, ocml);
  return compile_in_isolation(all.getContext(), [&] {
    // Also under -O0: unoptimised code needs a stack for calls, and asks for hidden arguments.
    run_passes(all, "always-inline,default<O3>", &machine);
    forbid_hidden_arguments(all);
    std::string object = emit_file(all, machine, llvm::CodeGenFileType::ObjectFile);
    require_definitions(object);
    return object;
  });
}

class amdgpu_target final : public target {
public:
  explicit amdgpu_target(const options& settings) : settings_(settings) {}

  void compile(const lowered_kernel& kernel, compiled_kernel& /*result*/) override {
    if (settings_.amd_processors.empty())
      return;
    kernel_module copy = kernel.code.clone();
    llvm::StripDebugInfo(*copy.module);
    for (llvm::NamedMDNode& node : llvm::make_early_inc_range(copy.module->named_metadata()))
      node.eraseFromParent();
    added_.push_back({std::move(copy), kernel.interface, current_effort()});
  }

  void finish(llvm::MutableArrayRef<compiled_kernel> kernels) override {
    // Large kernels get code objects of their own, so that the others lose nothing.
    for (const std::string& name : settings_.amd_processors)
      for (const effort spent : {effort::full, effort::reduced, effort::least})
        compile_for(processor(name), spent, kernels);
  }

private:
  struct source_kernel {
    kernel_module code;
    kernel_interface interface;
    effort spent;
  };

  void compile_for(const processor& gpu, effort spent,
                   llvm::MutableArrayRef<compiled_kernel> kernels) const;

  const options& settings_;
  std::vector<source_kernel> added_;
};

void amdgpu_target::compile_for(const processor& gpu, effort spent,
                                llvm::MutableArrayRef<compiled_kernel> kernels) const {
  // Without features, the code runs under either setting of xnack and sramecc.
  const auto machine = make_target_machine("amdgcn-amd-amdhsa", gpu.name, "");
  // This back end keeps its slow allocator of registers even for a function that is `optnone`.
  const effort_scope bounded(spent);
  if (spent == effort::least)
    machine->setOptLevel(llvm::CodeGenOptLevel::None);
  std::vector<candidate> candidates;
  for (const auto& [source, compiled] : llvm::zip_equal(added_, kernels)) {
    if (source.spent != spent)
      continue;
    kernel_module kernel = source.code.clone();
    image& result = compiled.images.emplace_back();
    result.target = HCAMP_TARGET_AMDGPU;
    result.amd_processor = gpu.number();
    result.entry = kernel.body->getName().str() + ".kd";
    if (llvm::Error failure = retarget(kernel, source.interface, gpu, *machine))
      result.absence = llvm::toString(std::move(failure));
    else
      candidates.push_back({std::move(kernel), &source.interface, &result});
  }
  if (candidates.empty())
    return;

  const auto emit = [&](llvm::ArrayRef<candidate> some) {
    return emit_object(some, gpu, *machine, settings_.ocml);
  };
  llvm::Expected<std::string> object = emit(candidates);
  if (!object) {
    // Each kernel is tried alone, so that the others keep their code.
    llvm::consumeError(object.takeError());
    std::erase_if(candidates, [&](const candidate& suspect) {
      llvm::Error failure = emit(suspect).takeError();
      if (failure)
        suspect.result->absence = explain_failure("AMDGPU", *suspect.interface, std::move(failure));
      return !suspect.result->absence.empty();
    });
    if (candidates.empty())
      return;
    object = emit(candidates);
    if (!object)
      llvm::report_fatal_error(object.takeError());
  }
  const auto code_object =
      std::make_shared<const std::string>(link_code_object(*object, settings_.lld));
  for (const candidate& each : candidates)
    each.result->code_object = code_object;
}

} // namespace

std::unique_ptr<target> make_target(const options& settings) {
  return std::make_unique<amdgpu_target>(settings);
}

} // namespace hcamp::compiler::amdgpu

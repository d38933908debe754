#include "link/joined_code.h"

#include "instrumentation/sanitizers.h"
#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "link/embedding.h"
#include "lowering/tile_memory.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler::linking {
namespace {

std::string quoted_name(const llvm::Function& function) {
  return "'" + llvm::demangle(function.getName()) + "'";
}

/// Finds what only the whole program shows. Each fault completes "the kernel ...".
class call_walker {
public:
  call_walker(const llvm::Module& module, const kernel_interface& kernel) {
    visit(*module.getFunction(kernel.entry_symbol));
    if (uses_tile_ && !kernel.is_tiled())
      faults.emplace_back("uses tile memory, but its launch is not tiled; launch it over a "
                          "tiled_extent");
    if (tile_bytes_ > HCAMP_MAX_TILE_BYTES)
      faults.push_back("has " + std::to_string(tile_bytes_) +
                       " bytes of tile_static variables, but the limit is " +
                       std::to_string(HCAMP_MAX_TILE_BYTES));
  }

  std::vector<std::string> faults;
  std::vector<std::string> missing;

private:
  void visit(const llvm::Function& function) {
    if (llvm::is_contained(path_, &function))
      faults.push_back("calls " + quoted_name(function) + " recursively");
    if (!visited_.insert(&function).second)
      return;
    uses_tile_ |= function.getName() == primitive::dynamic_tile_memory;
    if (function.isDeclaration() && function.hasFnAttribute(attribute::wanted)) {
      missing.push_back(function.getName().str());
      faults.push_back("calls " + quoted_name(function) +
                       ", which no object file or static library defines for kernels; mark its "
                       "definition restrict(amp) or [[hc]], compile that with hcc and link it in");
    }
    if (function.hasFnAttribute(attribute::refusal))
      faults.push_back("calls " + quoted_name(function) + ", which cannot run in a kernel: " +
                       function.getFnAttribute(attribute::refusal).getValueAsString().str());
    path_.push_back(&function);
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      check(instruction);
    path_.pop_back();
  }

  void check(const llvm::Instruction& instruction) {
    if (const llvm::AllocaInst* const variable = annotated_tile_variable(instruction)) {
      uses_tile_ = true;
      tile_bytes_ += variable->getAllocationSize(variable->getDataLayout())->getFixedValue();
    }
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr)
      return;
    const auto& callee = *llvm::cast<llvm::Function>(call->getCalledOperand());
    if (call->getFunctionType() != callee.getFunctionType())
      faults.push_back("calls " + quoted_name(callee) +
                       ", whose definition has another type than its declaration");
    visit(callee);
  }

  std::vector<const llvm::Function*> path_;
  llvm::DenseSet<const llvm::Function*> visited_;
  bool uses_tile_ = false;
  std::uint64_t tile_bytes_ = 0;
};

llvm::Error require_no_second_definition(const llvm::Module& joined, const llvm::Module& added) {
  for (const llvm::Function& function : added) {
    const llvm::Function* const earlier = joined.getFunction(function.getName());
    if (earlier != nullptr && earlier->hasExternalLinkage() && !earlier->isDeclaration() &&
        function.hasExternalLinkage() && !function.isDeclaration())
      return llvm::createStringError(quoted_name(function) + " is defined for kernels in '" +
                                     added.getSourceFileName() +
                                     "' and in another file; remove one, or make it inline");
  }
  return llvm::Error::success();
}

std::string make_object(std::vector<compiled_kernel> kernels, const llvm::Module& like) {
  llvm::Module module("kernels", like.getContext());
  module.setTargetTriple(like.getTargetTriple());
  module.setDataLayout(like.getDataLayout());
  llvm::IRBuilder<> types(module.getContext());
  for (const compiled_kernel& kernel : kernels)
    module.getOrInsertFunction(kernel.interface.descriptor_symbol, types.getPtrTy());
  embedded_code({.kernels = std::move(kernels), .serves_other_file = true}).add_to(module);
  instrument_accesses(module);

  const auto machine = make_target_machine(module.getTargetTriple(), "x86-64", "");
  machine->Options.UseInitArray = true;
  return emit_file(module, *machine, llvm::CodeGenFileType::ObjectFile);
}

} // namespace

llvm::Expected<joined_code> joined_code::join(std::vector<portable_code> parts) {
  joined_code joined;
  for (portable_code& part : parts) {
    if (joined.module_ == nullptr)
      joined.module_ = std::move(part.module);
    else if (llvm::Error failure = require_no_second_definition(*joined.module_, *part.module))
      return failure;
    else
      llvm::Linker::linkModules(*joined.module_, std::move(part.module));
  }
  joined.parts_ = std::move(parts);
  return joined;
}

std::vector<std::string> joined_code::missing_functions() const {
  std::vector<std::string> missing;
  for (const portable_code& part : parts_)
    for (const kernel_interface& kernel : part.kernels)
      llvm::append_range(missing, call_walker(*module_, kernel).missing);
  return missing;
}

llvm::Expected<std::vector<std::string>> joined_code::finish(llvm::raw_ostream& warnings) const {
  for (const portable_code& part : parts_)
    for (const kernel_interface& kernel : part.kernels)
      if (const call_walker walker(*module_, kernel); !walker.faults.empty())
        return llvm::createStringError("the kernel at " + kernel.location + " " +
                                       walker.faults.front());

  std::vector<std::string> objects;
  for (const portable_code& part : parts_) {
    if (part.kernels.empty())
      continue;
    std::vector<compiled_kernel> kernels =
        compile_kernels(llvm::CloneModule(*module_), part.kernels, part.settings, part.host);
    for (const compiled_kernel& kernel : kernels)
      for (const image& code : kernel.images)
        if (!code.absence.empty() && part.settings.emits_ptx)
          warnings << "hcc: warning: the kernel at " << kernel.interface.location
                   << " will not run on " << code.gpus() << ": " << code.absence << '\n';
    objects.push_back(make_object(std::move(kernels), *module_));
  }
  return objects;
}

} // namespace hcamp::compiler::linking

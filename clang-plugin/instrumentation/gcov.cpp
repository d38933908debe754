/// \file
/// LLVM's pass for gcov writes all of a file's notes at once, and runs when kernels have long been
/// compiled. So the host's module gets a stand-in for each function: a copy that lives just long
/// enough for that pass, which gives it the same counters as it gave the original here.

#include "instrumentation/counters.h"
#include "ir/required_pass.h"
#include "ir/users_code.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Instrumentation/GCOVProfiler.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler {
namespace {

constexpr llvm::StringLiteral stand_in_prefix = "hcamp.stand_in.";
/// An attribute of a stand-in: the symbol of the counters that the original uses.
constexpr llvm::StringLiteral counters_key = "hcamp.counters";

llvm::GlobalVariable* arc_counters_of(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function))
    for (llvm::Value* operand : instruction.operands())
      if (llvm::Value* const base = operand->stripInBoundsConstantOffsets();
          base->getName().starts_with("__llvm_gcov_ctr"))
        return llvm::cast<llvm::GlobalVariable>(base);
  return nullptr;
}

/// They have no name in common with the host's module.
std::unique_ptr<llvm::Module> make_stand_ins(const llvm::Module& module,
                                             llvm::ValueToValueMapTy& twins) {
  auto copy = llvm::CloneModule(module, twins, [](const llvm::GlobalValue* global) {
    const auto* const function = llvm::dyn_cast<llvm::Function>(global);
    return function != nullptr && !function->hasFnAttribute(llvm::Attribute::NoProfile);
  });
  for (llvm::GlobalObject& global : copy->global_objects()) {
    if (llvm::isa<llvm::Function>(global) && global.getName().starts_with("llvm."))
      continue;
    global.setName(stand_in_prefix + global.getName());
    global.setComdat(nullptr);
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  return copy;
}

void retire_stand_ins(llvm::Module& host) {
  llvm::SmallVector<llvm::GlobalObject*> stand_ins;
  for (llvm::GlobalObject& global : host.global_objects())
    if (global.getName().starts_with(stand_in_prefix))
      stand_ins.push_back(&global);
  for (llvm::GlobalObject* global : stand_ins)
    if (auto* const function = llvm::dyn_cast<llvm::Function>(global)) {
      if (llvm::GlobalVariable* const counters = arc_counters_of(*function))
        counters->replaceAllUsesWith(
            host.getNamedGlobal(function->getFnAttribute(counters_key).getValueAsString()));
      function->deleteBody();
    }
  for (llvm::GlobalObject* global : stand_ins) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }
}

} // namespace

host_passes count_arcs(llvm::Module& module, llvm::StringRef file_tag) {
  const users_code users(module);
  for (llvm::Function& function : module)
    if (!users.contains(function.getSubprogram()))
      function.addFnAttr(llvm::Attribute::NoProfile);
  llvm::ValueToValueMapTy twins;
  const std::unique_ptr<llvm::Module> stand_ins = make_stand_ins(module, twins);

  llvm::GCOVOptions options = llvm::GCOVOptions::getDefault();
  options.EmitNotes = false;
  options.Atomic = true;
  llvm::ModulePassManager counting;
  counting.addPass(llvm::GCOVProfilerPass(options));
  run_with_analyses(module, std::move(counting));
  // The host writes the counts.
  if (llvm::GlobalVariable* const registration = module.getNamedGlobal("llvm.global_ctors"))
    registration->eraseFromParent();

  for (unsigned number = 0; llvm::Function & function : module)
    if (llvm::GlobalVariable* const counters =
            twins.count(&function) != 0 ? arc_counters_of(function) : nullptr) {
      const std::string suffix = std::to_string(number++);
      auto* const storage =
          new llvm::GlobalVariable(*stand_ins, counters->getValueType(), /*isConstant=*/false,
                                   counters->getLinkage(), counters->getInitializer());
      for (llvm::GlobalVariable* each : {counters, storage})
        export_counters(*each, file_tag + ".arc." + suffix);
      llvm::cast<llvm::Function>(twins[&function])->addFnAttr(counters_key, storage->getName());
    }
  refer_to_hosts_counters(module);

  return [link = link_into_host(*stand_ins)](llvm::PassBuilder& builder) {
    link(builder);
    builder.registerPipelineEarlySimplificationEPCallback(
        [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
          passes.addPass(required_pass(retire_stand_ins));
        });
  };
}

} // namespace hcamp::compiler

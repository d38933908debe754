#include "instrumentation/counters.h"

#include "ir/required_pass.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>

namespace hcamp::compiler {
namespace {

constexpr llvm::StringLiteral counter_prefix = "hcamp.counters.";

void erase_uses(llvm::Value& value) {
  for (llvm::User* user : llvm::make_early_inc_range(value.users())) {
    erase_uses(*user);
    if (auto* const instruction = llvm::dyn_cast<llvm::Instruction>(user))
      instruction->eraseFromParent();
  }
}

/// A file has one set of notes and counts for each compile unit, and the first is the host's.
void join_compile_units(llvm::Module& module, unsigned hosts_units) {
  llvm::NamedMDNode* const list = module.getNamedMetadata("llvm.dbg.cu");
  if (list == nullptr || list->getNumOperands() == hosts_units)
    return;
  const auto units = llvm::to_vector(list->operands());
  for (llvm::Function& function : module)
    if (llvm::DISubprogram* const description = function.getSubprogram();
        description != nullptr && description->getUnit() == units.back())
      description->replaceUnit(llvm::cast<llvm::DICompileUnit>(units.front()));
  list->clearOperands();
  for (llvm::MDNode* unit : llvm::drop_end(units))
    list->addOperand(unit);
}

} // namespace

void remove_counters(llvm::Module& module) {
  for (llvm::GlobalVariable& global : module.globals())
    if (global.getName().starts_with(counter_prefix))
      erase_uses(global);
}

void export_counters(llvm::GlobalVariable& counters, const llvm::Twine& name) {
  counters.setName(counter_prefix + name);
  // Weak, since a program may hold the same file twice.
  counters.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  counters.setVisibility(llvm::GlobalValue::HiddenVisibility);
}

void refer_to_hosts_counters(llvm::Module& module) {
  for (llvm::GlobalVariable& global : module.globals())
    if (global.getName().starts_with(counter_prefix)) {
      global.setInitializer(nullptr);
      global.setComdat(nullptr);
      global.setSection("");
      global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
}

host_passes link_into_host(const llvm::Module& part) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(part, stream);
  const auto link = [bitcode = std::move(bitcode)](llvm::Module& host) {
    const llvm::NamedMDNode* const units = host.getNamedMetadata("llvm.dbg.cu");
    const unsigned hosts_units = units != nullptr ? units->getNumOperands() : 0;
    llvm::Linker::linkModules(
        host, llvm::cantFail(llvm::parseBitcodeFile({bitcode, "counters"}, host.getContext())));
    join_compile_units(host, hosts_units);
  };
  return [link](llvm::PassBuilder& builder) {
    builder.registerPipelineStartEPCallback(
        [link](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
          passes.addPass(required_pass(link));
        });
  };
}

void run_with_analyses(llvm::Module& module, llvm::ModulePassManager passes) {
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  passes.run(module, modules);
}

} // namespace hcamp::compiler

#include "ir/llvm_passes.h"

#include "ir/effort.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

namespace hcamp::compiler {
namespace {

bool is_broken(const llvm::Module& module) { return llvm::verifyModule(module, &llvm::errs()); }
bool is_broken(const llvm::Function& code) { return llvm::verifyFunction(code, &llvm::errs()); }

template <typename Unit>
void run_on(Unit& unit, const llvm::Module& module, llvm::StringRef pipeline,
            llvm::TargetMachine* machine) {
  // Optimising broken IR would turn a fault of ours into a wrong result.
  if (is_broken(unit))
    llvm::report_fatal_error("hcamp produced invalid IR for a kernel; please report this");

  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = false;
  tuning.CallGraphProfile = false;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::TimeProfilingPassesHandler timing;
  timing.registerCallbacks(callbacks);
  llvm::DenseMap<const llvm::Function*, effort> efforts;
  callbacks.registerShouldRunOptionalPassCallback([&](llvm::StringRef name, llvm::Any code) {
    if (affords(current_effort(), name))
      return true;
    const auto* const loop = llvm::any_cast<const llvm::Loop*>(&code);
    const llvm::Function* const function = loop != nullptr
                                               ? (*loop)->getHeader()->getParent()
                                               : llvm::any_cast<const llvm::Function*>(code);
    const auto [entry, is_new] = efforts.try_emplace(function);
    if (is_new)
      entry->second = effort_on(*function);
    return affords(entry->second, name);
  });
  llvm::PassBuilder builder(machine, tuning, std::nullopt, &callbacks);
  builder.registerPipelineParsingCallback(
      [](llvm::StringRef name, llvm::FunctionPassManager& passes, auto /*inner*/) {
        if (name != "scalarize-all")
          return false;
        llvm::ScalarizerPassOptions options;
        options.ScalarizeLoadStore = true;
        passes.addPass(llvm::ScalarizerPass(options));
        return true;
      });

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::TargetLibraryInfoImpl library{llvm::Triple(module.getTargetTriple())};
  library.disableAllFunctions();
  functions.registerPass([&] { return llvm::TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);

  // Written plainly, the pass aborts unless it reaches a fixed point in one round.
  std::string text = pipeline.str();
  constexpr llvm::StringLiteral combiner = "instcombine";
  for (std::size_t at = 0; (at = text.find(combiner, at)) != std::string::npos;)
    text.insert(at += combiner.size(), "<no-verify-fixpoint>");
  // Memory SSA takes time for each access and each branch before it.
  constexpr llvm::StringLiteral with_memory = "<memssa>";
  while (current_effort() != effort::full && text.find(with_memory) != std::string::npos)
    text.erase(text.find(with_memory), with_memory.size());

  llvm::PassManager<Unit> passes;
  if (llvm::Error failure = builder.parsePassPipeline(passes, text))
    llvm::report_fatal_error(std::move(failure));
  passes.run(unit, std::get<llvm::AnalysisManager<Unit>&>(std::tie(modules, functions)));
}

} // namespace

void run_passes(llvm::Module& module, llvm::StringRef pipeline, llvm::TargetMachine* machine) {
  run_on(module, module, pipeline, machine);
}

void run_passes(llvm::Function& function, llvm::StringRef pipeline) {
  run_on(function, *function.getParent(), pipeline, nullptr);
}

std::unique_ptr<llvm::TargetMachine>
make_target_machine(llvm::StringRef triple, llvm::StringRef processor, llvm::StringRef features) {
  std::string failure;
  const llvm::Target* const target = llvm::TargetRegistry::lookupTarget(triple, failure);
  if (target == nullptr)
    llvm::report_fatal_error(llvm::StringRef(failure), /*gen_crash_diag=*/false);
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, processor, features, {}, llvm::Reloc::PIC_, std::nullopt,
                                  llvm::CodeGenOptLevel::Aggressive));
}

std::string emit_file(llvm::Module& module, llvm::TargetMachine& machine,
                      llvm::CodeGenFileType type) {
  llvm::SmallString<0> contents;
  llvm::raw_svector_ostream stream(contents);
  for (llvm::Function& function : module)
    if (effort_on(function) == effort::least)
      hurry_code_generation(function);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, type);
  passes.run(module);
  return std::string(contents);
}

} // namespace hcamp::compiler

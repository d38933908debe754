#include "link/machine_code.h"

#include "ir/llvm_passes.h"
#include "lowering/workers.h"
#include "targets/cpu/finish/lockstep.h"

namespace hcamp::compiler {
namespace {

/// LLVM numbers the labels of each module from zero, and all of them end up in one file.
std::string with_own_labels(llvm::StringRef assembly, llvm::StringRef mark) {
  // The program's own assembly comes before, and may have left another syntax in force.
  std::string text = "\t.att_syntax\n";
  for (llvm::StringRef line : llvm::split(assembly, '\n')) {
    if (line.starts_with("\t.file"))
      continue;
    for (std::size_t at = 0; !line.starts_with("\t.asci") && (at = line.find(".L")) != line.npos;) {
      const bool starts_name = at == 0 || (!llvm::isAlnum(line[at - 1]) && line[at - 1] != '_');
      text += line.take_front(at + 2);
      text += starts_name ? mark : "";
      line = line.drop_front(at + 2);
    }
    text += line;
    text += '\n';
  }
  return text + "\t.text\n";
}

std::string assembly_of(image& version, llvm::TargetMachine& machine) {
  // Other images have constants and functions of the same names.
  for (llvm::GlobalValue& global : version.code->global_values())
    if (!global.isDeclaration()) {
      if (global.getName() != version.entry)
        global.setName(version.entry + "." + global.getName());
      if (!global.hasLocalLinkage())
        global.setLinkage(llvm::GlobalValue::InternalLinkage);
      if (auto* const object = llvm::dyn_cast<llvm::GlobalObject>(&global))
        object->setComdat(nullptr);
    }
  // The host's module says these things for the whole object file.
  for (llvm::NamedMDNode& node : llvm::make_early_inc_range(version.code->named_metadata()))
    node.eraseFromParent();
  return emit_file(*version.code, machine, llvm::CodeGenFileType::AssemblyFile);
}

} // namespace

void make_machine_code(llvm::MutableArrayRef<compiled_kernel> kernels, llvm::CodeGenOptLevel level,
                       llvm::FPOpFusion::FPOpFusionMode fusion) {
  std::vector<image*> versions;
  for (compiled_kernel& kernel : kernels)
    for (compiled_kernel* next = &kernel; next != nullptr; next = next->fallback.get())
      for (image& version : next->images)
        if (version.code != nullptr)
          versions.push_back(&version);
  if (versions.empty())
    return;
  // The largest start first, so that none is left to run alone at the end.
  std::ranges::sort(versions, std::greater(),
                    [](const image* version) { return version->code->getInstructionCount(); });

  llvm::LLVMContext& context = versions.front()->code->getContext();
  cpu::keep_kernels_in_lockstep(context);
  // Each function names its own processor.
  const auto machine = make_target_machine(versions.front()->code->getTargetTriple(), "x86-64", "");
  machine->setOptLevel(level);
  machine->Options.AllowFPOpFusion = fusion;
  const std::vector<std::string> assemblies = share_tasks(versions.size(), [&](std::size_t number) {
    return with_own_labels(assembly_of(*versions[number], *machine),
                           "hcamp" + std::to_string(number) + "_");
  });
  for (const auto& [version, assembly] : llvm::zip(versions, assemblies)) {
    auto finished = std::make_unique<llvm::Module>("kernel", context);
    finished->setTargetTriple(version->code->getTargetTriple());
    finished->setDataLayout(version->code->getDataLayout());
    finished->setModuleInlineAsm(assembly);
    version->code = std::move(finished);
  }
}

} // namespace hcamp::compiler

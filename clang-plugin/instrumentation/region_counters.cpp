#include "instrumentation/counters.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Transforms/Instrumentation/InstrProfiling.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace hcamp::compiler {
namespace {

/// A record of a function's regions starts with the hash of its name, and is named after that.
std::string record_symbol(std::uint64_t name_hash) {
  return "__covrec_" + llvm::utohexstr(name_hash) + "u";
}

void rename_in_profile(llvm::GlobalVariable& old_name) {
  llvm::Module& module = *old_name.getParent();
  const llvm::StringRef before = llvm::getPGOFuncNameVarInitializer(&old_name);
  const std::string after = before.str() + ".kernel";
  llvm::GlobalVariable* const record =
      module.getNamedGlobal(record_symbol(llvm::IndexedInstrProf::ComputeHash(before)));
  if (record == nullptr)
    return;
  const std::uint64_t hash = llvm::IndexedInstrProf::ComputeHash(after);
  auto* const contents = llvm::cast<llvm::ConstantStruct>(record->getInitializer());
  llvm::SmallVector<llvm::Constant*> fields;
  for (llvm::Value* field : contents->operand_values())
    fields.push_back(llvm::cast<llvm::Constant>(field));
  fields.front() = llvm::ConstantInt::get(fields.front()->getType(), hash);
  record->setInitializer(llvm::ConstantStruct::get(contents->getType(), fields));
  record->setName(record_symbol(hash));
  record->setComdat(module.getOrInsertComdat(record->getName()));

  // Private, and so are the counters then: each file's kernels count in their own.
  old_name.replaceAllUsesWith(
      llvm::createPGOFuncNameVar(module, llvm::GlobalValue::PrivateLinkage, after));
  old_name.eraseFromParent();
}

} // namespace

host_passes count_regions(llvm::Module& module, llvm::StringRef file_tag) {
  for (llvm::Function& function : module)
    function.setComdat(nullptr);
  llvm::SmallVector<llvm::GlobalVariable*> names;
  for (llvm::GlobalVariable& global : module.globals())
    if (global.getName().starts_with(llvm::getInstrProfNameVarPrefix()))
      names.push_back(&global);
  for (llvm::GlobalVariable* name : names)
    rename_in_profile(*name);

  llvm::InstrProfOptions options;
  options.Atomic = true;
  llvm::ModulePassManager lowering;
  lowering.addPass(llvm::InstrProfilingLoweringPass(options));
  run_with_analyses(module, std::move(lowering));

  for (unsigned number = 0; llvm::GlobalVariable & global : module.globals())
    if (global.getName().starts_with(llvm::getInstrProfCountersVarPrefix()) ||
        global.getName().starts_with(llvm::getInstrProfBitmapVarPrefix()))
      export_counters(global, file_tag + ".region." + llvm::Twine(number++));

  llvm::ValueToValueMapTy twins;
  const auto part = llvm::CloneModule(module, twins, [](const llvm::GlobalValue* global) {
    return global->getSection().starts_with("__llvm_");
  });
  llvm::StripDebugInfo(*part);
  llvm::SmallVector<llvm::GlobalValue*> records;
  for (llvm::GlobalVariable& global : part->globals())
    if (!global.isDeclaration())
      records.push_back(&global);
  for (const char* list : {"llvm.used", "llvm.compiler.used"})
    if (llvm::GlobalVariable* const declared = part->getNamedGlobal(list))
      declared->eraseFromParent();
  llvm::appendToUsed(*part, records);
  refer_to_hosts_counters(module);
  return link_into_host(*part);
}

} // namespace hcamp::compiler

#include "targets/checked/code_description.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::checker {
namespace {

/// Writes the structures of checked_kernel.h, field by field.
class table_writer : public llvm::IRBuilder<> {
public:
  explicit table_writer(llvm::Module& module) : IRBuilder(module.getContext()), module_(module) {}

  llvm::Constant* global(llvm::Constant* value) {
    return new llvm::GlobalVariable(module_, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value, "hcamp.checked");
  }

  template <typename Entry> llvm::Constant* table(const std::vector<Entry>& entries) {
    llvm::SmallVector<llvm::Constant*> rows;
    for (const Entry& entry : entries)
      rows.push_back(row(entry));
    return global(llvm::ConstantStruct::getAnon(getContext(), rows));
  }

private:
  llvm::Constant* text(llvm::StringRef value) {
    llvm::Constant*& known = texts_[value];
    if (known == nullptr)
      known = CreateGlobalString(value, "hcamp.text", 0, &module_);
    return known;
  }

  llvm::Constant* row(const site& entry) {
    return llvm::ConstantStruct::getAnon({getInt32(entry.kind), getInt32(entry.access),
                                          getInt32(entry.flags), getInt32(entry.rank),
                                          text(entry.name), text(entry.place), text(entry.calls)});
  }

  llvm::Constant* row(const tile_variable& entry) {
    llvm::SmallVector<std::uint32_t> extent;
    llvm::Type* element = entry.type;
    for (; element->isArrayTy(); element = element->getArrayElementType())
      extent.push_back(element->getArrayNumElements());
    return llvm::ConstantStruct::getAnon(
        {text(entry.name), global(llvm::ConstantDataArray::get(getContext(), extent)),
         getInt32(extent.size()), getInt32(module_.getDataLayout().getTypeAllocSize(element)),
         getInt64(entry.offset)});
  }

  llvm::Module& module_;
  llvm::StringMap<llvm::Constant*> texts_;
};

} // namespace

std::uint32_t code_description::add_site(site details) {
  if (sites.size() >> HCAMP_CHECK_SITE_BITS != 0)
    llvm::report_fatal_error("a kernel is too large for --check-kernels: with all calls inlined, "
                             "it needs more than " +
                                 llvm::Twine(sites.size()) + " checks",
                             /*gen_crash_diag=*/false);
  sites.push_back(std::move(details));
  return sites.size() - 1;
}

llvm::Function& code_description::add_entry(llvm::Function& body,
                                            kernel_interface& interface) const {
  const std::uint32_t launch_offset = llvm::alignTo(interface.argument_bytes, sizeof(void*));
  interface.argument_bytes = launch_offset + sizeof(void*);

  llvm::Module& module = *body.getParent();
  table_writer writer(module);
  llvm::Constant* const code = writer.global(llvm::ConstantStruct::getAnon(
      {&body, writer.table(sites), writer.table(tile_variables), writer.getInt64(frame_bytes),
       writer.getInt32(alignment.value()), writer.getInt32(sites.size()),
       writer.getInt32(tile_variables.size()), writer.getInt32(exchange_bytes),
       writer.getInt32(launch_offset)}));

  llvm::Type* const pointer = writer.getPtrTy();
  auto* const entry = llvm::Function::Create(
      llvm::FunctionType::get(writer.getVoidTy(), {pointer, pointer, pointer}, false),
      llvm::GlobalValue::ExternalLinkage, body.getName() + ".checked", module);
  entry->setUWTableKind(llvm::UWTableKind::Default);
  writer.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
  writer.CreateCall(
      module.getOrInsertFunction("hcamp_check_run", writer.getVoidTy(), pointer, pointer),
      {code, entry->getArg(0)});
  writer.CreateRetVoid();
  body.setLinkage(llvm::GlobalValue::InternalLinkage);
  return *entry;
}

} // namespace hcamp::compiler::checker

#include "embedding.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace hcamp::compiler {
namespace {

/// Before any constructor of the user's, and so after their last destructor.
constexpr int registration_priority = 100;

struct embedded_code {
  std::vector<compiled_kernel> kernels;
  std::string cpu_bitcode;
};

/// Writes the structures of kernel_abi.h, field by field.
class descriptor_writer {
public:
  explicit descriptor_writer(llvm::Module& module)
      : module_(module), builder_(module.getContext()) {}

  llvm::Constant* write(const compiled_kernel& kernel) {
    const kernel_interface& interface = kernel.interface;
    llvm::SmallVector<llvm::Constant*> captures;
    for (const capture& entry : interface.captures)
      captures.push_back(structure({word(entry.kind), word(entry.flags), word(entry.offset),
                                    word(entry.view_offset), word(entry.rank),
                                    word(entry.element_bytes), text(entry.name)}));
    llvm::SmallVector<llvm::Constant*> images;
    for (const image& code : kernel.images)
      images.push_back(write(code));
    const unsigned flags = (interface.is_tiled() ? HCAMP_KERNEL_TILED : 0) |
                           (interface.borrows ? HCAMP_KERNEL_BORROWS : 0);
    return global(structure({word(HCAMP_IMAGE_FORMAT), word(flags), word(interface.object_bytes),
                             word(interface.grid_offset), word(interface.argument_bytes),
                             word(captures.size()), word(images.size()), word(interface.tile_bytes),
                             table(captures), table(images), text(interface.location),
                             global(null(), /*is_constant=*/false), word(interface.log_offset),
                             word(0), null(), text(interface.stop_reasons)}));
  }

  llvm::Constant* table(llvm::ArrayRef<llvm::Constant*> rows) {
    return rows.empty() ? null()
                        : global(llvm::ConstantArray::get(
                              llvm::ArrayType::get(rows.front()->getType(), rows.size()), rows));
  }

private:
  llvm::Constant* write(const image& code) {
    llvm::Constant* address = null();
    if (!code.ptx.empty()) {
      address = text(code.ptx);
    } else if (code.absence.empty()) {
      llvm::Function* const entry = module_.getFunction(code.entry);
      entry->setLinkage(llvm::GlobalValue::InternalLinkage);
      address = entry;
    }
    return structure({word(code.target), word(code.lanes), builder_.getInt64(code.scratch_bytes),
                      address, text(code.absence.empty() ? code.entry : code.absence)});
  }

  llvm::Constant* word(std::uint64_t value) { return builder_.getInt32(value); }
  llvm::Constant* null() { return llvm::ConstantPointerNull::get(builder_.getPtrTy()); }
  llvm::Constant* text(llvm::StringRef value) {
    return builder_.CreateGlobalString(value, "hcamp.text", 0, &module_);
  }
  static llvm::Constant* structure(llvm::ArrayRef<llvm::Constant*> fields) {
    return llvm::ConstantStruct::getAnon(fields);
  }
  llvm::Constant* global(llvm::Constant* value, bool is_constant = true) {
    return new llvm::GlobalVariable(module_, value->getType(), is_constant,
                                    llvm::GlobalValue::PrivateLinkage, value, "hcamp.data");
  }

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
};

llvm::Function* call_runtime(llvm::Module& module, llvm::StringRef callee, llvm::Constant* kernels,
                             std::size_t count) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Function* const caller = llvm::Function::createWithDefaultAttr(
      llvm::FunctionType::get(builder.getVoidTy(), false), llvm::GlobalValue::InternalLinkage, 0,
      callee + ".caller", &module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", caller));
  builder.CreateCall(module.getOrInsertFunction(callee, builder.getVoidTy(), builder.getPtrTy(),
                                                builder.getInt32Ty()),
                     {kernels, builder.getInt32(count)});
  builder.CreateRetVoid();
  return caller;
}

void embed(const embedded_code& code, llvm::Module& module) {
  llvm::Linker::linkModules(module, llvm::cantFail(llvm::parseBitcodeFile(
                                        {code.cpu_bitcode, "kernels"}, module.getContext())));
  descriptor_writer writer(module);
  llvm::SmallVector<llvm::Constant*> descriptors;
  for (const compiled_kernel& kernel : code.kernels) {
    descriptors.push_back(writer.write(kernel));
    // Private to this file, so that no other file's or library's kernel can stand in for it.
    if (llvm::Function* const getter = module.getFunction(kernel.interface.descriptor_symbol)) {
      llvm::IRBuilder<>(llvm::BasicBlock::Create(module.getContext(), "", getter))
          .CreateRet(descriptors.back());
      getter->setLinkage(llvm::GlobalValue::InternalLinkage);
      getter->setSubprogram(nullptr);
    }
  }
  llvm::Constant* const list = writer.table(descriptors);
  llvm::appendToGlobalCtors(
      module, call_runtime(module, "hcamp_register_kernels", list, descriptors.size()),
      registration_priority);
  llvm::appendToGlobalDtors(
      module, call_runtime(module, "hcamp_unregister_kernels", list, descriptors.size()),
      registration_priority);
}

struct embedding_pass : llvm::PassInfoMixin<embedding_pass> {
  explicit embedding_pass(std::shared_ptr<const embedded_code> embedded)
      : code(std::move(embedded)) {}

  llvm::PreservedAnalyses run(llvm::Module& module,
                              llvm::ModuleAnalysisManager& /*analyses*/) const {
    embed(*code, module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::shared_ptr<const embedded_code> code;
};

} // namespace

std::function<void(llvm::PassBuilder&)> make_embedder(std::vector<compiled_kernel> kernels) {
  std::unique_ptr<llvm::Module> cpu_code;
  for (compiled_kernel& kernel : kernels)
    for (image& version : kernel.images) {
      if (cpu_code == nullptr)
        cpu_code = std::move(version.code);
      else if (version.code != nullptr)
        llvm::Linker::linkModules(*cpu_code, std::move(version.code));
    }
  // The host module says these things for the whole object file.
  for (const char* name : {"llvm.ident", "llvm.linker.options"})
    if (llvm::NamedMDNode* const node = cpu_code->getNamedMetadata(name))
      node->eraseFromParent();

  auto code = std::make_shared<embedded_code>();
  code->kernels = std::move(kernels);
  llvm::raw_string_ostream bitcode(code->cpu_bitcode);
  llvm::WriteBitcodeToFile(*cpu_code, bitcode);
  return [code](llvm::PassBuilder& builder) {
    builder.registerOptimizerLastEPCallback(
        [code](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
          passes.addPass(embedding_pass(code));
        });
  };
}

} // namespace hcamp::compiler

#include "link/embedding.h"

#include "ir/required_pass.h"
#include "targets/cpu/finish/lockstep.h"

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

/// Writes the structures of kernel_abi.h, field by field.
class descriptor_writer {
public:
  explicit descriptor_writer(llvm::Module& module)
      : module_(module), builder_(module.getContext()) {}

  /// Adds the descriptor to the list, after those of its other versions.
  llvm::Constant* write(const compiled_kernel& kernel,
                        llvm::SmallVectorImpl<llvm::Constant*>& descriptors) {
    llvm::Constant* const fallback =
        kernel.fallback ? write(*kernel.fallback, descriptors) : null();
    llvm::Constant* const for_cpu = kernel.for_cpu ? write(*kernel.for_cpu, descriptors) : null();
    const kernel_interface& interface = kernel.interface;
    llvm::SmallVector<llvm::Constant*> captures;
    for (const capture& entry : interface.captures)
      captures.push_back(structure({word(entry.kind), word(entry.flags), word(entry.offset),
                                    word(entry.view_offset), word(entry.rank),
                                    word(entry.element_bytes), text(entry.name)}));
    llvm::SmallVector<llvm::Constant*> images;
    std::uint64_t thread_scratch_bytes = 0;
    for (const image& code : kernel.images) {
      images.push_back(write(code));
      thread_scratch_bytes = std::max(thread_scratch_bytes, code.thread_scratch_bytes);
    }
    const unsigned flags = (interface.is_tiled() ? HCAMP_KERNEL_TILED : 0) |
                           (interface.is_in_wavefronts ? HCAMP_KERNEL_IN_WAVEFRONTS : 0) |
                           (interface.has_one_tile_segment ? HCAMP_KERNEL_ONE_TILE_SEGMENT : 0) |
                           (interface.has_uneven_work ? HCAMP_KERNEL_UNEVEN : 0) |
                           (interface.runs_in_strips ? HCAMP_KERNEL_IN_STRIPS : 0) |
                           (interface.polls ? HCAMP_KERNEL_POLLS : 0) |
                           (interface.borrows ? HCAMP_KERNEL_BORROWS : 0) | interface.watchers;
    return descriptors.emplace_back(global(structure({word(HCAMP_IMAGE_FORMAT),
                                                      word(flags),
                                                      word(interface.object_bytes),
                                                      word(interface.grid_offset),
                                                      word(interface.argument_bytes),
                                                      word(captures.size()),
                                                      word(images.size()),
                                                      word(interface.tile_bytes),
                                                      table(captures),
                                                      table(images),
                                                      text(interface.location),
                                                      global(null(), /*is_constant=*/false),
                                                      word(interface.log_offset),
                                                      word(interface.variables.size()),
                                                      table(write(interface.variables)),
                                                      text(interface.stop_reasons),
                                                      write(interface.proof),
                                                      fallback,
                                                      word(interface.range_flag_offset),
                                                      builder_.getInt64(thread_scratch_bytes),
                                                      words_of(interface.accumulators),
                                                      word(interface.accumulators.size()),
                                                      for_cpu})));
  }

  llvm::SmallVector<llvm::Constant*> write(llvm::ArrayRef<variable> variables) {
    llvm::SmallVector<llvm::Constant*> rows;
    for (const variable& entry : variables)
      rows.push_back(
          structure({module_.getOrInsertGlobal(entry.address_symbol, builder_.getPtrTy()),
                     builder_.getInt64(entry.bytes), text(entry.name), word(entry.flags),
                     word(entry.offset)}));
    return rows;
  }

  llvm::Constant* table(llvm::ArrayRef<llvm::Constant*> rows) {
    return rows.empty() ? null()
                        : global(llvm::ConstantArray::get(
                              llvm::ArrayType::get(rows.front()->getType(), rows.size()), rows));
  }

private:
  llvm::Constant* write(const range_proof& proof) {
    if (proof.claims.empty())
      return null();
    return global(structure({word(proof.steps.size()), word(proof.claims.size()),
                             words_of(proof.steps), words_of(proof.claims)}));
  }

  template <class Row> llvm::Constant* words_of(const std::vector<Row>& rows) {
    if (rows.empty())
      return null();
    std::vector<std::uint32_t> words(rows.size() * sizeof(Row) / sizeof(std::uint32_t));
    std::memcpy(words.data(), rows.data(), rows.size() * sizeof(Row));
    return global(llvm::ConstantDataArray::get(module_.getContext(), words));
  }

  llvm::Constant* write(const image& code) {
    llvm::Constant* address = null();
    std::uint64_t bytes = code.scratch_bytes;
    if (!code.ptx.empty()) {
      address = text(code.ptx);
    } else if (code.code_object != nullptr) {
      address = shared_bytes(*code.code_object);
      bytes = code.code_object->size();
    } else if (code.absence.empty()) {
      // Only the module's assembly may define it.
      auto* const entry = llvm::cast<llvm::Function>(
          module_.getOrInsertFunction(code.entry, builder_.getVoidTy()).getCallee());
      if (!entry->isDeclaration())
        entry->setLinkage(llvm::GlobalValue::InternalLinkage);
      address = entry;
    }
    const bool is_amd = code.target == HCAMP_TARGET_AMDGPU;
    return structure({word(code.target), word(is_amd ? code.amd_processor : code.lanes),
                      builder_.getInt64(bytes), address,
                      text(code.absence.empty() ? code.entry : code.absence)});
  }

  llvm::Constant* shared_bytes(const std::string& bytes) {
    llvm::GlobalVariable*& written = written_[&bytes];
    if (written == nullptr) {
      written = builder_.CreateGlobalString(bytes, "hcamp.code_object", 0, &module_, false);
      written->setAlignment(llvm::Align(HCAMP_BLOCK_ALIGNMENT));
    }
    return written;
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
  llvm::DenseMap<const std::string*, llvm::GlobalVariable*> written_;
};

/// `what` is "kernels" or "variables".
void register_while_loaded(llvm::Module& module, llvm::StringRef what,
                           llvm::ArrayRef<llvm::Constant*> rows) {
  if (rows.empty())
    return;
  llvm::Constant* const table = descriptor_writer(module).table(rows);
  const auto call_runtime = [&](const std::string& callee) {
    llvm::IRBuilder<> builder(module.getContext());
    llvm::Function* const caller = llvm::Function::createWithDefaultAttr(
        llvm::FunctionType::get(builder.getVoidTy(), false), llvm::GlobalValue::InternalLinkage, 0,
        callee + ".caller", &module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", caller));
    builder.CreateCall(module.getOrInsertFunction(callee, builder.getVoidTy(), builder.getPtrTy(),
                                                  builder.getInt32Ty()),
                       {table, builder.getInt32(rows.size())});
    builder.CreateRetVoid();
    return caller;
  };
  llvm::appendToGlobalCtors(module, call_runtime("hcamp_register_" + what.str()),
                            registration_priority);
  llvm::appendToGlobalDtors(module, call_runtime("hcamp_unregister_" + what.str()),
                            registration_priority);
}

/// Within one program or library only, so that no other library's symbol can stand in for it.
void share_within_link(llvm::GlobalValue& global, llvm::GlobalValue::LinkageTypes linkage) {
  global.setLinkage(linkage);
  global.setVisibility(llvm::GlobalValue::HiddenVisibility);
}

void add_portable_code(const linking::packed_code& code, llvm::Module& module) {
  const auto retained = [&](llvm::Constant* value) {
    auto* const global =
        new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                 llvm::GlobalValue::InternalLinkage, value, "hcamp.portable");
    llvm::appendToUsed(module, global);
    return global;
  };
  llvm::GlobalVariable* const bitcode = retained(
      llvm::ConstantDataArray::getString(module.getContext(), code.bitcode, /*AddNull=*/false));
  bitcode->setSection(linking::section);
  bitcode->setAlignment(llvm::Align(1));
  for (const std::string& symbol : code.offered_symbols) {
    auto* const offer = llvm::GlobalAlias::create(linking::offer_prefix + symbol, bitcode);
    share_within_link(*offer, llvm::GlobalValue::WeakAnyLinkage);
    llvm::appendToUsed(module, offer);
  }
  for (llvm::GlobalVariable& global : module.globals())
    if (global.getName().starts_with(variable::symbol_prefix))
      share_within_link(global, llvm::GlobalValue::ExternalLinkage);

  if (code.awaited_descriptors.empty())
    return;
  // Weak, so that a trial link succeeds without them.
  for (const std::string& symbol : code.awaited_descriptors)
    if (llvm::Function* const getter = module.getFunction(symbol))
      share_within_link(*getter, llvm::GlobalValue::ExternalWeakLinkage);
  auto* const unfinished = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(
      linking::unfinished_symbol, llvm::Type::getInt8Ty(module.getContext())));
  share_within_link(*unfinished, llvm::GlobalValue::ExternalLinkage);
  retained(unfinished);
}

void take_cpu_code(compiled_kernel& kernel, std::unique_ptr<llvm::Module>& joined) {
  for (image& version : kernel.images)
    if (joined == nullptr)
      joined = std::move(version.code);
    else if (version.code != nullptr)
      llvm::Linker::linkModules(*joined, std::move(version.code));
  for (compiled_kernel* other : {kernel.fallback.get(), kernel.for_cpu.get()})
    if (other != nullptr)
      take_cpu_code(*other, joined);
}

} // namespace

embedded_code::embedded_code(contents given) : contents_(std::move(given)) {
  std::unique_ptr<llvm::Module> cpu_code;
  for (compiled_kernel& kernel : contents_.kernels)
    take_cpu_code(kernel, cpu_code);
  if (cpu_code == nullptr)
    return;
  // The host module says these things for the whole object file.
  for (const char* name : {"llvm.ident", "llvm.linker.options"})
    if (llvm::NamedMDNode* const node = cpu_code->getNamedMetadata(name))
      node->eraseFromParent();
  llvm::raw_string_ostream bitcode(cpu_bitcode_);
  llvm::WriteBitcodeToFile(*cpu_code, bitcode);
}

void embedded_code::add_to(llvm::Module& module) const {
  if (!cpu_bitcode_.empty()) {
    llvm::Linker::linkModules(module, llvm::cantFail(llvm::parseBitcodeFile(
                                          {cpu_bitcode_, "kernels"}, module.getContext())));
    cpu::keep_kernels_in_lockstep(module.getContext());
  }
  descriptor_writer writer(module);
  llvm::SmallVector<llvm::Constant*> descriptors;
  for (const compiled_kernel& kernel : contents_.kernels) {
    llvm::Constant* const descriptor = writer.write(kernel, descriptors);
    if (llvm::Function* const getter = module.getFunction(kernel.interface.descriptor_symbol)) {
      llvm::IRBuilder<>(llvm::BasicBlock::Create(module.getContext(), "", getter))
          .CreateRet(descriptor);
      getter->setSubprogram(nullptr);
      // Private where it can be, so that no other file's kernel can stand in for this one.
      if (contents_.serves_other_file)
        share_within_link(*getter, llvm::GlobalValue::ExternalLinkage);
      else
        getter->setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  register_while_loaded(module, "kernels", descriptors);
  register_while_loaded(module, "variables", writer.write(contents_.accelerator_variables));
  if (!contents_.portable.bitcode.empty())
    add_portable_code(contents_.portable, module);
}

void embedded_code::add_to(llvm::PassBuilder& builder) const {
  builder.registerOptimizerLastEPCallback(
      [this](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
        passes.addPass(required_pass([this](llvm::Module& module) { add_to(module); }));
      });
}

} // namespace hcamp::compiler

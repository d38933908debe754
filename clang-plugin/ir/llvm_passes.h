/// \file
/// Runs LLVM's own passes.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CodeGen.h>

#include <memory>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace hcamp::compiler {

/// `pipeline` is written as for `opt -passes=`. No pass vectorises or invents a library call.
/// `scalarize-all` splits every vector operation, loads and stores included.
void run_passes(llvm::Module& module, llvm::StringRef pipeline,
                llvm::TargetMachine* machine = nullptr);
void run_passes(llvm::Function& function, llvm::StringRef pipeline);

std::unique_ptr<llvm::TargetMachine>
make_target_machine(llvm::StringRef triple, llvm::StringRef processor, llvm::StringRef features);

std::string emit_file(llvm::Module& module, llvm::TargetMachine& machine,
                      llvm::CodeGenFileType type);

} // namespace hcamp::compiler

/// \file
/// Keeps one set of coverage counters for a file's kernel code, in the host's module.
///
/// A function ends up inlined in many kernels, some of them other files'. So it gets its counting
/// instructions first, and names its counters by symbols that hold throughout a link.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

#include <functional>

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace hcamp::compiler {

/// The part of the work that the host's passes must do.
using host_passes = std::function<void(llvm::PassBuilder&)>;

// Both expect the kernel pass's IR. `file_tag` tells the file's symbols from those of others.

/// For `-fcoverage-mapping`, whose calls and records the IR holds. In the profile, a function's
/// name gets the suffix ".kernel", since the host may have another function of that name.
host_passes count_regions(llvm::Module& module, llvm::StringRef file_tag);

/// For `--coverage`. The counts go to the same files as the host's.
host_passes count_arcs(llvm::Module& module, llvm::StringRef file_tag);

/// For code that counts nothing.
void remove_counters(llvm::Module& module);

// What the two kinds share.

/// Gives the counters their symbol.
void export_counters(llvm::GlobalVariable& counters, const llvm::Twine& name);
/// Leaves only declarations of all exported counters.
void refer_to_hosts_counters(llvm::Module& module);
/// Links `part` into the host's module, before any other of the host's passes.
host_passes link_into_host(const llvm::Module& part);

/// Gives a module pass the analyses that it may ask for.
void run_with_analyses(llvm::Module& module, llvm::ModulePassManager passes);

} // namespace hcamp::compiler

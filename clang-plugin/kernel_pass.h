/// \file
/// The second parse of a file, in which `restrict(amp)` overloads win and
/// `__HCC_ACCELERATOR__` is defined. It runs inside the host pass, once that has found kernels.
#pragma once

#include "checks/object_layout.h"
#include "launch_site.h"
#include "linking/host_variables.h"
#include "options.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler {

/// A kernel that the host pass has found and accepted.
struct host_kernel {
  launch_site site;
  object_layout layout;
  kernel_interface interface;
};

/// Gives the checked, unoptimised IR of the kernels and the offered functions, and completes the
/// kernels' interfaces. Gives null if there are none, and after an error, which it reports through
/// the host's diagnostics.
std::unique_ptr<llvm::Module> run_kernel_pass(clang::CompilerInstance& host,
                                              llvm::MutableArrayRef<host_kernel> kernels,
                                              linking::host_variables& variables,
                                              const options& settings, llvm::LLVMContext& context);

} // namespace hcamp::compiler

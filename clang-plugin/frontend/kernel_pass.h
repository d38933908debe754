/// \file
/// The second parse of a file, in which `restrict(amp)` overloads win and
/// `__HCC_ACCELERATOR__` is defined. It runs inside the host pass, once that has found kernels.
#pragma once

#include "frontend/ast/launch_site.h"
#include "frontend/ast/object_layout.h"
#include "frontend/linkage/host_variables.h"
#include "ir/options.h"

namespace clang {
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace hcamp::compiler {

constexpr llvm::StringLiteral host_side_macros[] = {"__HCC_CPU__", "__KALMAR_CPU__"};
constexpr llvm::StringLiteral kernel_side_macros[] = {"__HCC_ACCELERATOR__",
                                                      "__KALMAR_ACCELERATOR__", "__GPU__"};

/// Runs the action on the host's file, with the macros of the kernels' side. `-MD` then lists the
/// headers that it reads too.
void read_as_kernel_side(clang::CompilerInstance& host, clang::FrontendAction& action,
                         clang::DiagnosticConsumer& messages);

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

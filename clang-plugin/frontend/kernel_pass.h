/// \file
/// The second parse of a file, in which `restrict(amp)` overloads win and
/// `__HCC_ACCELERATOR__` is defined. It ends inside the host pass, once that has found kernels.
#pragma once

#include "frontend/ast/launch_site.h"
#include "frontend/ast/object_layout.h"
#include "frontend/kernel_side.h"
#include "frontend/linkage/host_variables.h"
#include "ir/options.h"

#include <llvm/Support/thread.h>

#include <future>

namespace hcamp::compiler {

/// A kernel that the host pass has found and accepted.
struct host_kernel {
  launch_site site;
  object_layout layout;
  kernel_interface interface;
};

/// What the host pass hands over once it has parsed the file.
struct host_findings {
  llvm::MutableArrayRef<host_kernel> kernels;
  linking::host_variables& variables;
  llvm::LLVMContext& context;
};

class kernel_pass {
public:
  /// Parses on a thread of its own, which then waits for `finish`.
  kernel_pass(clang::CompilerInstance& host, const options& settings);
  /// An unfinished pass reports nothing.
  ~kernel_pass();

  /// Gives the checked, unoptimised IR of the kernels and the offered functions, and completes the
  /// kernels' interfaces. Gives null if there are none, and after an error, which it reports
  /// through the host's diagnostics. If the file is a header to precompile, it attaches the
  /// kernels' side of it instead.
  std::unique_ptr<llvm::Module> finish(const host_findings& findings);

private:
  kernel_side_reader reader_;
  std::promise<const host_findings*> findings_;
  std::unique_ptr<llvm::Module> result_;
  llvm::thread parser_;
};

} // namespace hcamp::compiler

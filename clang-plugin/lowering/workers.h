/// \file
/// Shares independent tasks among copies of the process, where cores are free. LLVM's contexts are
/// not for threads, and a copy needs no task to be moved into one of its own.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace hcamp::compiler {

/// Gives each task's result, in order. A task must change nothing that another reads, and nothing
/// else that it changes is sure to last. One that fails in a copy is run again in this process, so
/// that the failure is reported as usual. HCC_JOBS sets the most processes.
std::vector<std::string> share_tasks(std::size_t count,
                                     llvm::function_ref<std::string(std::size_t)> task);

} // namespace hcamp::compiler

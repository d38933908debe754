/// \file
/// Each host access compares two tickets, and may call the runtime, which keeps a loop scalar. This
/// pass gives a quiet loop a second version, with neither tests nor loads from the views.
///
/// The loop starts as it was written, so views are acquired only by accesses that happen, and in
/// their order. At the top of an iteration it moves to the second version, once every test in it
/// would pass.
///
/// Expects: marks on the library, and that all accesses are inlined.
#pragma once

#include "host/quiet_code.h"

#include <llvm/IR/PassManager.h>

namespace hcamp::compiler::host {

/// Gives whether it has changed the function, which then needs simplifying.
bool version_view_loops(llvm::Function& function, quiet_code& quiet,
                        llvm::FunctionAnalysisManager& analyses);

} // namespace hcamp::compiler::host

/// \file
/// Calls from one side to a function that only the other has (specification 2.3.2).
///
/// Clang refuses most of them itself, but lets a restrict(cpu, amp) function through unless it
/// emits that function. Either way the user gets the same message.
#pragma once

#include "frontend/messages/message_log.h"
#include "frontend/rules/amp/function_check.h"
#include "frontend/rules/kernel_paths.h"

namespace hcamp::compiler {

/// Each pass binds calls for its own side, and can judge only that.
void check_calls(const function_check& check, clang::Sema& sema, side own);

void check_kernel_restriction(const launch_site& kernel, referee& judge);

/// Replaces Clang's errors about such calls.
void reword_refused_calls(message_log& log, const survey& code, const kernel_paths& paths,
                          referee& judge);

/// The edit that adds `restriction` to a function that has none and is declared once.
std::vector<clang::FixItHint> add_restriction(const clang::FunctionDecl& function,
                                              llvm::StringRef restriction);

} // namespace hcamp::compiler

/// \file
/// Lets hc's unmarked functions call those that are only `[[hc]]`, as they may when a kernel
/// reaches them.
///
/// Clang takes an unmarked function for the host's, and hides the other side from it. So while it
/// works on one, the `[[hc]]` functions are lent to the host's side. One that shares its name with
/// a host function is never lent, or it could change the meaning of valid host code.
#pragma once

#include "frontend/ast/parser_hook.h"

namespace hcamp::compiler {

std::unique_ptr<parser_hook> lend_kernel_functions(clang::Sema& sema);

} // namespace hcamp::compiler

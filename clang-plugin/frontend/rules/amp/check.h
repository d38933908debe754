/// \file
/// Applies the rules of C++ AMP to the user's code, whether or not a kernel reaches it. System
/// headers are exempt. What needs the whole call graph, such as recursion, is reachable_code's.
#pragma once

#include "frontend/ast/declarations.h"
#include "frontend/ast/launch_site.h"
#include "frontend/ast/survey.h"
#include "ir/options.h"

namespace clang {
class Sema;
} // namespace clang

namespace hcamp::compiler {

class message_log;

/// The host pass checks classes, containers and the host's side of calls. The kernel pass checks
/// the rest, so that code under `#if !__HCC_ACCELERATOR__` is free.
void check_amp_rules(side pass, clang::Sema& sema, const survey& code,
                     std::vector<launch_site> kernels, const options& settings, message_log& log);

/// Whether the kernel pass has anything to check.
bool has_amp_code(const survey& code);

} // namespace hcamp::compiler

/// \file
/// The rules for what a kernel may capture, or hold if it is a functor.
#pragma once

#include "frontend/ast/launch_site.h"
#include "frontend/ast/object_layout.h"
#include "ir/options.h"

#include <set>

namespace hcamp::compiler {

/// Where a fault has been reported, and of which kind. All instances of a template share its
/// faults.
using capture_complaints = std::set<std::pair<clang::SourceLocation, part_kind>>;

/// Reports each part that breaks a rule, with a fix-it where one edit cures it.
void check_captures(const launch_site& site, const object_layout& layout, const options& settings,
                    clang::ASTContext& context, capture_complaints& given);

/// Finds each part of the kernel pass's object in the host's, and notes in `kernel` how to
/// rearrange them if their order differs. Reports any other difference.
void match_captures(const object_layout& host, const clang::ASTContext& host_context,
                    const launch_site& site, kernel_interface& kernel);

} // namespace hcamp::compiler

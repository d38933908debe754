/// \file
/// The restrictions of implicit constructors and assignment operators (specification 2.3.2).
///
/// Clang infers them from one member of each base and field. Where those are overloaded by
/// restriction, that would give the implicit member one side although both are served.
#pragma once

#include "ir/options.h"

namespace clang {
class Sema;
class TagDecl;
} // namespace clang

namespace hcamp::compiler {

/// Call when a class is complete.
void settle_special_members(clang::Sema& sema, clang::TagDecl& declaration,
                            const options& settings);

} // namespace hcamp::compiler

/// \file
/// Lets the headers ask whether a program has marked a function object for kernels. Overload
/// resolution cannot tell them, since it takes any lambda for one that kernels may call.
#pragma once

#include <clang/AST/Decl.h>

namespace hcamp::compiler {

/// If the class is an instance of the headers' `marks_of`, makes it final where its argument has a
/// call operator with such a mark. For the moment at which its definition is complete.
void answer_about_marks(clang::TagDecl& declaration);

} // namespace hcamp::compiler

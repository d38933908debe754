/// \file
/// Clang's ordinary compilation of a file, with the kernels' code added to its output.
#pragma once

#include "ir/options.h"

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler {

/// The consumer must see each declaration before Clang's code generator does.
std::unique_ptr<clang::ASTConsumer> make_host_pass(clang::CompilerInstance& compiler,
                                                   options settings);

} // namespace hcamp::compiler

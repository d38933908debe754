/// \file
/// Generates IR for the kernels and the offered functions of a parsed file, and for nothing that
/// they do not reach.
#pragma once

#include "frontend/ast/launch_site.h"
#include "frontend/ast/overloads.h"
#include "frontend/linkage/offered_functions.h"
#include "ir/options.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace hcamp::compiler {

/// `declarations` are all that the parser handed to its consumer; `replaced` ones are left out. The
/// IR is unoptimised, is for the host's triple and has line tables. The AST is fit for nothing else
/// afterwards.
std::unique_ptr<clang::CodeGenerator>
generate_kernel_ir(clang::CompilerInstance& compiler, llvm::ArrayRef<clang::Decl*> declarations,
                   const function_set& replaced, llvm::ArrayRef<launch_site> kernels,
                   const linking::offered_functions& offers, const options& settings,
                   clang::CoverageSourceInfo* skipped_source, llvm::LLVMContext& context);

} // namespace hcamp::compiler

/// \file
/// OpenMP in a function that a kernel reaches. Each thread of the kernel is a team of one, so it
/// runs a whole region by itself, and the data clauses and `atomic` keep their meaning.
#pragma once

#include <llvm/IR/Module.h>

namespace hcamp::compiler {

/// Replaces the calls of OpenMP's runtime. Those stay that a team of one cannot stand in for.
void serialise_openmp(llvm::Module& module);

/// What a call that has stayed comes from, to follow "kernel code ..."; or nothing for any other.
llvm::StringRef openmp_offence(const llvm::Function& callee);

/// Clang makes a function of each region, and adds this to the name of the function around it.
constexpr llvm::StringLiteral openmp_region_suffix = ".omp_outlined";

inline bool is_openmp_region(const llvm::Function& function) {
  return function.getName().contains(openmp_region_suffix);
}

} // namespace hcamp::compiler

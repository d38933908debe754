/// \file
/// The IR that an object file carries to the link: its kernels that call functions of other files,
/// and the functions that it offers to theirs.
#pragma once

#include "pipeline/pipeline.h"

#include <llvm/Support/Error.h>

namespace hcamp::compiler::linking {

/// The linker joins the IR of all object files in this section.
constexpr llvm::StringLiteral section = "hcamp_ir";
/// Undefined in a file with unfinished kernels, so that no other linker gives a broken program.
constexpr llvm::StringLiteral unfinished_symbol =
    "hcamp_kernel_calls_a_function_in_another_file__link_with_hcc";
/// Followed by an offered function's symbol: lets the linker find the file in an archive.
constexpr llvm::StringLiteral offer_prefix = "hcamp.offer.";

/// Attributes of functions in the IR.
namespace attribute {
/// On a declaration: another file should define it.
constexpr llvm::StringLiteral wanted = "hcamp.wanted";
/// On a definition: other files may call it.
constexpr llvm::StringLiteral offered = "hcamp.offered";
/// On an offered function that no kernel may reach: where and why.
constexpr llvm::StringLiteral refusal = "hcamp.refusal";
} // namespace attribute

/// One file's part.
struct portable_code {
  std::unique_ptr<llvm::Module> module;
  std::vector<kernel_interface> kernels;
  options settings;
  host_settings host;
};

/// What the object file must hold.
struct packed_code {
  std::string bitcode; ///< Empty if nothing travels.
  std::vector<std::string> offered_symbols;
  std::vector<std::string> awaited_descriptors;
};

/// Copies the offered functions, and the kernels that call into other files, out of the kernel
/// pass's module. Takes those kernels off the list.
packed_code pack(const llvm::Module& module, std::vector<kernel_interface>& all_kernels,
                 const options& settings, const host_settings& host);

llvm::Expected<std::vector<portable_code>> unpack(llvm::StringRef section_contents,
                                                  llvm::LLVMContext& context);

} // namespace hcamp::compiler::linking

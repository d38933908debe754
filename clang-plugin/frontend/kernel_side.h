/// \file
/// Reads the host's file once more, with the macros of the kernels' side.
#pragma once

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInvocation.h>

namespace clang {
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace hcamp::compiler {

constexpr llvm::StringLiteral host_side_macros[] = {"__HCC_CPU__", "__KALMAR_CPU__"};
constexpr llvm::StringLiteral kernel_side_macros[] = {"__HCC_ACCELERATOR__",
                                                      "__KALMAR_ACCELERATOR__", "__GPU__"};

class kernel_side_reader {
public:
  explicit kernel_side_reader(clang::CompilerInstance& host);

  /// Does not touch the host's compiler, so another thread may call it while that is at work.
  void read(clang::FrontendAction& action, clang::DiagnosticConsumer& messages);

  /// Makes `-MD` list the headers that were read.
  void tell_host_of_headers();

private:
  class header_list;
  struct inclusion {
    std::string name;
    bool is_angled;
    std::string path;
    clang::SrcMgr::CharacteristicKind kind;
  };

  clang::CompilerInstance& host_;
  clang::CompilerInvocation invocation_;
  llvm::IntrusiveRefCntPtr<clang::FileManager> files_;
  llvm::MemoryBufferRef text_; ///< Standard input or a pipe can be read only once.
  llvm::StringRef precompiled_header_;
  std::vector<inclusion> inclusions_;
};

} // namespace hcamp::compiler

#include "frontend/kernel_side.h"

#include "frontend/precompiled/attachments.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/InMemoryModuleCache.h>

namespace hcamp::compiler {

class kernel_side_reader::header_list final : public clang::PPCallbacks {
public:
  explicit header_list(std::vector<inclusion>& found) : found_(found) {}

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*keyword*/,
                          llvm::StringRef name, bool is_angled, clang::CharSourceRange /*range*/,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*search_path*/,
                          llvm::StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*is_imported*/, clang::SrcMgr::CharacteristicKind kind) override {
    if (file)
      found_.push_back({name.str(), is_angled, file->getName().str(), kind});
  }

private:
  std::vector<inclusion>& found_;
};

kernel_side_reader::kernel_side_reader(clang::CompilerInstance& host)
    : host_(host), invocation_(host.getInvocation()),
      files_(new clang::FileManager(host.getFileSystemOpts(), &host.getVirtualFileSystem())),
      text_(host.getSourceManager().getBufferOrFake(host.getSourceManager().getMainFileID())) {
  if (const auto side =
          precompiled::find_attachment(precompiled::kernel_side, host.getPreprocessor()))
    precompiled_header_ = side->bytes;

  invocation_.getLangOpts().CUDA = false;
  invocation_.getDependencyOutputOpts() = {};
  invocation_.getFrontendOpts().DisableFree = false;
  invocation_.getFrontendOpts().TimeTracePath.clear();

  clang::PreprocessorOptions& macros = invocation_.getPreprocessorOpts();
  for (const llvm::StringRef name : host_side_macros)
    macros.addMacroUndef(name);
  for (const llvm::StringRef name : kernel_side_macros)
    macros.addMacroDef(name);

  // The host pass gives every warning that is worth giving.
  clang::DiagnosticOptions& diagnostics = invocation_.getDiagnosticOpts();
  diagnostics.IgnoreWarnings = true;
  diagnostics.ErrorLimit = 0;
  diagnostics.VerifyDiagnostics = false;
  diagnostics.DiagnosticSerializationFile.clear();
  diagnostics.DiagnosticLogFile.clear();
}

void kernel_side_reader::read(clang::FrontendAction& action, clang::DiagnosticConsumer& messages) {
  clang::CompilerInstance compiler;
  compiler.setInvocation(std::make_shared<clang::CompilerInvocation>(invocation_));
  compiler.createDiagnostics(&messages, /*ShouldOwnClient=*/false);
  compiler.setFileManager(files_.get());
  compiler.createSourceManager(*files_);
  compiler.createTarget();
  // Clang looks in this cache before it reads the file, which holds the host's side.
  if (!precompiled_header_.empty())
    compiler.getModuleCache().addBuiltPCM(compiler.getPreprocessorOpts().ImplicitPCHInclude,
                                          llvm::MemoryBuffer::getMemBuffer(precompiled_header_));

  clang::FrontendInputFile input = compiler.getFrontendOpts().Inputs.front();
  if (input.getFile() == "-")
    input = clang::FrontendInputFile(text_, input.getKind());
  else if (const clang::OptionalFileEntryRef file = files_->getOptionalFileRef(input.getFile()))
    compiler.getSourceManager().overrideFileContents(*file, text_);

  if (action.BeginSourceFile(compiler, input)) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<header_list>(inclusions_));
    llvm::cantFail(action.Execute());
    action.EndSourceFile();
  }
}

void kernel_side_reader::tell_host_of_headers() {
  if (clang::PPCallbacks* const listeners = host_.getPreprocessor().getPPCallbacks())
    for (const auto& [name, is_angled, path, kind] : std::exchange(inclusions_, {}))
      listeners->HasInclude({}, name, is_angled, host_.getFileManager().getOptionalFileRef(path),
                            kind);
}

} // namespace hcamp::compiler

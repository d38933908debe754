#include "frontend/precompiled/attachments.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace hcamp::compiler::precompiled {
namespace {

clang::IdentifierInfo* macro_of(llvm::StringRef attachment, clang::Preprocessor& preprocessor) {
  return preprocessor.getIdentifierInfo("__hcamp_precompiled_" + attachment.str());
}

} // namespace

bool is_being_made(const clang::CompilerInstance& compiler) {
  return compiler.getFrontendOpts().ProgramAction == clang::frontend::GeneratePCH;
}

bool is_in_use(clang::CompilerInstance& compiler) {
  return !compiler.getPreprocessorOpts().ImplicitPCHInclude.empty();
}

void attach(llvm::StringRef name, llvm::StringRef bytes, clang::Preprocessor& preprocessor) {
  clang::SourceManager& sources = preprocessor.getSourceManager();
  const clang::FileID buffer = sources.createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(bytes, "<" + name + ">"), clang::SrcMgr::C_System);
  preprocessor.appendDefMacroDirective(
      macro_of(name, preprocessor),
      preprocessor.AllocateMacroInfo(sources.getLocForStartOfFile(buffer)));
}

std::optional<attachment> find_attachment(llvm::StringRef name, clang::Preprocessor& preprocessor) {
  const clang::MacroInfo* const macro = preprocessor.getMacroInfo(macro_of(name, preprocessor));
  if (macro == nullptr)
    return std::nullopt;
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const clang::SourceLocation place = macro->getDefinitionLoc();
  return attachment{sources.getBufferData(sources.getFileID(place)), place};
}

} // namespace hcamp::compiler::precompiled

/// \file
/// `-E` and `-M`: hcc runs the plugin actions `hcamp-print` and `hcamp-list` in place of Clang's
/// own, which would see only the host's side.

#include "frontend/ast/both_sides.h"
#include "frontend/kernel_side.h"
#include "frontend/msvc/long_type.h"
#include "frontend/precompiled/sources.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Rewrite/Frontend/Rewriters.h>
#include <clang/Serialization/ASTReader.h>

namespace hcamp::compiler {
namespace {

std::string preprocessed_text(clang::CompilerInstance& compiler) {
  clang::PreprocessorOutputOptions form = compiler.getPreprocessorOutputOpts();
  // Clang sets this only for its own action.
  form.ShowCPP = true;
  std::string text;
  llvm::raw_string_ostream out(text);
  precompiled::keep_cmake_header_users(compiler.getPreprocessor());
  if (compiler.getLangOpts().MSVCCompat)
    msvc::spell_out_linux_longs(compiler.getPreprocessor());
  if (form.RewriteIncludes)
    clang::RewriteIncludesInInput(compiler.getPreprocessor(), &out, form);
  else
    clang::DoPrintPreprocessedInput(compiler.getPreprocessor(), &out, form);
  return text;
}

bool may_differ_for_kernels(const clang::Preprocessor& preprocessor) {
  const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
  const auto is_tested = [&](llvm::StringRef name) {
    const clang::MacroInfo* const macro =
        preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
    return macro == nullptr || macro->isUsed();
  };
  return preprocessor.getLangOpts().CPlusPlus &&
         (llvm::any_of(host_side_macros, is_tested) ||
          llvm::any_of(kernel_side_macros,
                       [&](llvm::StringRef name) { return names.find(name) != names.end(); }));
}

class text_reader final : public clang::PreprocessorFrontendAction {
public:
  std::string text;

private:
  void ExecuteAction() override { text = preprocessed_text(getCompilerInstance()); }
};

/// An error on the kernels' side counts only once a kernel is compiled, so it goes into the text.
std::string kernel_text(clang::CompilerInstance& host) {
  clang::TextDiagnosticBuffer messages;
  text_reader reader;
  kernel_side_reader side(host);
  side.read(reader, messages);
  side.tell_host_of_headers();
  if (messages.err_begin() == messages.err_end())
    return reader.text;
  return "#error where __HCC_ACCELERATOR__ is defined: " + messages.err_begin()->second + "\n" +
         reader.text;
}

template <bool Prints> class preprocess_action final : public clang::PluginASTAction {
  bool usesPreprocessorOnly() const override { return true; }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return nullptr;
  }

  /// Clang would read a precompiled header's source before the prelude of `--msvc-compat`.
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    clang::PreprocessorOptions& options = compiler.getPreprocessorOpts();
    if (!compiler.getLangOpts().MSVCCompat || options.ImplicitPCHInclude.empty() ||
        options.Includes.empty())
      return true;
    const std::string source = clang::ASTReader::getOriginalSourceFile(
        std::exchange(options.ImplicitPCHInclude, {}), *compiler.createFileManager(),
        compiler.getPCHContainerReader(), compiler.getDiagnostics());
    options.Includes.insert(options.Includes.begin() + 1, source);
    return !source.empty();
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    const std::string host = preprocessed_text(compiler);
    const std::string kernels =
        may_differ_for_kernels(compiler.getPreprocessor()) ? kernel_text(compiler) : host;
    const std::unique_ptr<llvm::raw_pwrite_stream> out =
        Prints ? compiler.createDefaultOutputFile(/*Binary=*/true, getCurrentFileOrBufferName())
               : nullptr;
    if (out == nullptr)
      return;
    if (host == kernels) {
      *out << host;
    } else if (compiler.getPreprocessorOutputOpts().ShowLineMarkers) {
      // Tools take the source's name from the first line.
      *out << llvm::StringRef(host).split('\n').first << '\n'
           << host_side_opener << host << "#else\n"
           << kernels << "#endif\n";
    } else {
      *out << '\n'
           << host_side_opener << "#line 1\n"
           << host << "#else\n#line 1\n"
           << kernels << "#endif\n";
    }
  }
};

const clang::FrontendPluginRegistry::Add<preprocess_action<true>> printing("hcamp-print", "-E");
const clang::FrontendPluginRegistry::Add<preprocess_action<false>> listing("hcamp-list", "-M");

} // namespace

} // namespace hcamp::compiler

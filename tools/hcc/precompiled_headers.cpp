#include "precompiled_headers.h"

#include <clang/Driver/Options.h>
#include <llvm/Option/Arg.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hcamp::driver {
namespace {

namespace option = clang::driver::options;

llvm::opt::InputArgList parse_for_clang(llvm::ArrayRef<std::string> arguments) {
  const auto words = llvm::to_vector(llvm::map_range(arguments, std::mem_fn(&std::string::c_str)));
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  return clang::driver::getDriverOptTable().ParseArgs(words, missing_index, missing_count,
                                                      llvm::opt::Visibility(option::ClangOption));
}

} // namespace

bool only_precompiles(llvm::ArrayRef<std::string> for_clang) {
  const llvm::opt::InputArgList list = parse_for_clang(for_clang);
  llvm::StringRef language = "none";
  for (const llvm::opt::Arg* argument : list.filtered(option::OPT_x, option::OPT_INPUT))
    if (argument->getOption().matches(option::OPT_x))
      language = argument->getValue();
    else if (language != "none"
                 ? !language.ends_with("-header")
                 : !llvm::is_contained({".h", ".H", ".hh", ".hpp", ".hxx"},
                                       llvm::sys::path::extension(argument->getValue())))
      return false;
  return list.hasArg(option::OPT_INPUT);
}

void prefer_precompiled_include(std::vector<std::string>& for_clang) {
  const llvm::opt::InputArgList list = parse_for_clang(for_clang);
  const auto includes = list.filtered(option::OPT_include);
  if (includes.begin() == includes.end())
    return;
  const llvm::opt::Arg& first = **includes.begin();
  for (const char* suffix : {".pch", ".gch"})
    if (const std::string path = first.getValue() + std::string(suffix);
        llvm::sys::fs::exists(path)) {
      const auto word = for_clang.begin() + first.getIndex();
      const bool is_joined = word->size() > first.getSpelling().size();
      for_clang.insert(for_clang.erase(word, word + (is_joined ? 1 : 2)), {"-include-pch", path});
      return;
    }
}

} // namespace hcamp::driver

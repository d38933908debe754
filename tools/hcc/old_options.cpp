#include "old_options.h"

#include <clang/Driver/Options.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hcamp::driver {
namespace {

/// Each turned on what hcamp always does, or chose a part of a toolchain that is gone.
constexpr llvm::StringRef obsolete_flags[] = {
    "-fauto-auto",  "-fauto-compile-for-accelerator",
    "-fgpu-rdc",    "-fhsa-ext",
    "-fno-gpu-rdc", "-hc-function-calls",
};

constexpr llvm::StringRef no_device_libraries =
    "kernels cannot call bitcode libraries; compile the functions with hcc and link the objects";
constexpr llvm::StringRef no_dumps = "use -S or -S -emit-llvm to see the kernels' code";

/// Old build files ask for libc++ only because the original compiler needed it.
bool asks_for_missing_libcxx(const llvm::opt::Arg& argument) {
  namespace option = clang::driver::options;
  const llvm::opt::Option kind = argument.getOption();
  const llvm::StringRef value = argument.getNumValues() > 0 ? argument.getValue() : "";
  if (!(kind.matches(option::OPT_stdlib_EQ) && value == "libc++") &&
      !(kind.matches(option::OPT_l) && (value == "c++" || value == "c++abi")))
    return false;
  return !llvm::sys::fs::exists(llvm::sys::path::parent_path(HCAMP_CLANG) + "/../include/c++/v1") &&
         !llvm::sys::fs::exists("/usr/include/c++/v1");
}

} // namespace

bool take_old_option(const llvm::opt::Arg& argument, std::vector<std::string>& warnings) {
  const llvm::StringRef text = argument.getOption().matches(clang::driver::options::OPT_Xclang)
                                   ? argument.getValue()
                                   : argument.getSpelling();
  if (asks_for_missing_libcxx(argument)) {
    if (text != "-l")
      warnings.emplace_back("'-stdlib=libc++' is ignored: libc++-19-dev is not installed, so "
                            "libstdc++ is used");
    return true;
  }
  if (text.starts_with("--hcc-extra-libs=")) {
    warnings.push_back(("'--hcc-extra-libs' is ignored: " + no_device_libraries).str());
    return true;
  }
  return llvm::is_contained(obsolete_flags, text) || text.starts_with("--hcc-path=");
}

void check_old_variables(std::vector<std::string>& warnings) {
  constexpr std::pair<const char*, llvm::StringRef> variables[] = {
      {"HCC_EXTRA_LIBRARIES", no_device_libraries},
      {"KMDUMPISA", no_dumps},
      {"KMDUMPLLVM", no_dumps}};
  for (const auto& [name, advice] : variables)
    if (const llvm::StringRef value = std::getenv(name); !value.empty() && value != "0")
      warnings.push_back((name + (" is ignored: " + advice)).str());
}

} // namespace hcamp::driver

/// \file
/// hcc: runs Clang with hcamp's plugin, headers and runtime.

#include "clang_command.h"
#include "linker_variable.h"
#include "memory_file.h"

#include <clang/Basic/Version.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/WithColor.h>

#include <unistd.h>

namespace hcamp::driver {
namespace {

constexpr llvm::StringLiteral help = R"(Usage: hcc [options] file...

Compiles C++ AMP and hc. Kernels run on the CPU's vector units and on NVIDIA and AMD GPUs.

  -hc                The hc dialect. This is the default.
  -std=c++amp        C++ AMP with its restrictions, unless -hc is given too.
  --msvc-compat      Accept what Visual C++ did, with <windows.h> for console programs.
  -fpermissive       Only warn of an array_view that a kernel captures by reference.
  -cpu               Build kernels for the CPU alone.
  --check-kernels    Check kernels as they run on the CPU: bounds, races, barriers, stale data.
  -O0                Leave kernels unoptimised and scalar. They are optimised otherwise.
                     With -g, a debugger can step through them; hcc-gdb prints their data.
  -fno-range-checks  Let an index out of range reach any memory.
  -fno-instrument-kernels
                     Leave kernels out of -fsanitize and coverage, and so at full speed.
  -fno-coarsen       Use one GPU thread for each thread of a kernel.
  --print-after=PASS Print kernels' IR after a pass of clang-plugin/ir/passes.def.
  --skip-pass=PASS   Leave out an optional pass.
  -march=CPU         Build one vector version of each kernel, not SSE2, AVX2 and AVX-512.
  --cuda-path=DIR    The CUDA toolkit whose libdevice gives math functions on NVIDIA GPUs.
                     Without one, or with an empty DIR, hcamp's own library does.
  --offload-arch=GFX An AMD GPU to build for, such as gfx90a, or none. Also --amdgpu-target.
                     Repeatable. The default is the AMD GPUs in this machine.
  --rocm-path=DIR    The ROCm whose device libraries give math functions on AMD GPUs.

Every other option goes to Clang.
)";

/// Build scripts look for "HCC", and take the word after "based on HCC" for the dialect's version.
constexpr llvm::StringLiteral version =
    "HCC clang version " CLANG_VERSION_STRING " (based on HCC 3.1.20023-hcamp-" HCAMP_VERSION
    " )\nhcamp " HCAMP_VERSION "\n";

std::string response_file_text(llvm::ArrayRef<std::string> arguments) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const std::string& argument : arguments) {
    llvm::sys::printArg(out, argument, /*Quote=*/true);
    out << '\n';
  }
  return text;
}

/// Returns only if Clang cannot be started.
llvm::Error become_clang(std::vector<std::string> arguments) {
  if (!llvm::sys::commandLineFitsWithinSystemLimits(
          HCAMP_CLANG, llvm::SmallVector<llvm::StringRef>(arguments.begin(), arguments.end()))) {
    llvm::Expected<std::string> response_file = make_memory_file(response_file_text(arguments));
    if (!response_file)
      return response_file.takeError();
    arguments = {"@" + *response_file};
  }
  arguments.insert(arguments.begin(), HCAMP_CLANG);
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(HCAMP_CLANG, pointers.data());
  return llvm::createFileError(HCAMP_CLANG, llvm::errnoAsErrorCode());
}

llvm::Error run(llvm::ArrayRef<const char*> words) {
  llvm::Expected<command_line> line = parse_command_line(words);
  if (!line)
    return line.takeError();
  if (line->wants_help) {
    llvm::outs() << help;
    return llvm::Error::success();
  }
  if (line->wants_version) {
    llvm::outs() << version;
    llvm::outs().flush();
  }
  if (line->wants_warnings)
    for (const std::string& warning : line->warnings)
      llvm::WithColor::warning(llvm::errs(), "hcc") << warning << '\n';
  const std::string program = llvm::sys::fs::getMainExecutable(words.front(), nullptr);
  setenv(linker_variable, real_linker(*line).c_str(), /*replace=*/1);
  if (line->cuda_path)
    setenv(cuda_path_variable, line->cuda_path->c_str(), /*replace=*/1);
  if (line->ocml_folder)
    setenv(ocml_folder_variable, line->ocml_folder->c_str(), /*replace=*/1);
  llvm::Expected<std::vector<std::string>> arguments = clang_arguments(*line, program);
  return arguments ? become_clang(std::move(*arguments)) : arguments.takeError();
}

} // namespace
} // namespace hcamp::driver

int main(int argc, const char** argv) {
  if (llvm::Error failure = hcamp::driver::run({argv, argv + argc})) {
    llvm::WithColor::error(llvm::errs(), "hcc") << llvm::toString(std::move(failure)) << '\n';
    return 1;
  }
  return 0;
}

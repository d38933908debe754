/// \file
/// hcamp-ld: stands between Clang and the linker, to finish kernels that call across files.
///
/// Most links succeed at once. One with unfinished kernels fails on their undefined symbol. Trial
/// links then gather the IR of just those files that the linker chooses, and the kernels that are
/// compiled from it join the final link.

#include "hcc/gpu_tools.h"
#include "hcc/linker_variable.h"
#include "link/joined_code.h"

#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>

#include <list>
#include <set>

namespace hcamp::driver {
namespace {

namespace linking = compiler::linking;

/// Ends the program only after the temporary files are gone, unlike llvm::ExitOnError.
struct link_failure {
  std::string message;
  int status = 1;
};

template <typename T> T checked(llvm::Expected<T> result) {
  if (!result)
    throw link_failure{"hcc: error: " + llvm::toString(result.takeError()) + '\n'};
  return std::move(*result);
}

/// Only objects of format 1 name libraries, and those serve only if this machine has none.
void find_gpu_tools(compiler::options& settings) {
  using llvm::sys::Process;
  if (std::string found = checked(find_libdevice(Process::GetEnv(cuda_path_variable)));
      !found.empty())
    settings.libdevice = std::move(found);
  if (settings.amd_processors.empty())
    return;
  settings.lld = checked(find_lld());
  llvm::Expected<std::string> ocml = find_ocml(Process::GetEnv(ocml_folder_variable));
  if (ocml || !llvm::sys::fs::exists(settings.ocml))
    settings.ocml = checked(std::move(ocml));
  else
    llvm::consumeError(ocml.takeError());
}

class link_job {
public:
  link_job(std::string linker, llvm::ArrayRef<const char*> arguments)
      : linker_(std::move(linker)), arguments_(arguments) {}

  void run() {
    try {
      llvm::errs() << link();
      return;
    } catch (const link_failure& failure) {
      if (failure.message.find(linking::unfinished_symbol) == std::string::npos)
        throw;
    }
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
    additions_.insert(("--defsym=" + linking::unfinished_symbol + "=0").str());
    for (const std::string& object : checked(gather_code().finish(llvm::errs())))
      additions_.insert(temporary_file(object));
    llvm::errs() << link();
  }

private:
  /// Each round may pull members from archives, which may call yet other functions.
  linking::joined_code gather_code() {
    const std::string trial = temporary_file();
    while (true) {
      link({"-o", trial});
      std::vector<linking::portable_code> parts = read_code(trial);
      for (linking::portable_code& part : parts)
        if (!part.kernels.empty())
          find_gpu_tools(part.settings);
      linking::joined_code code = checked(linking::joined_code::join(std::move(parts)));
      const std::size_t before = additions_.size();
      for (const std::string& symbol : code.missing_functions())
        additions_.insert(("--undefined=" + linking::offer_prefix + symbol).str());
      if (additions_.size() == before)
        return code;
    }
  }

  std::vector<linking::portable_code> read_code(const std::string& path) {
    const auto program = checked(llvm::object::ObjectFile::createObjectFile(path));
    for (const llvm::object::SectionRef& section : program.getBinary()->sections())
      if (checked(section.getName()) == linking::section)
        return checked(linking::unpack(checked(section.getContents()), context_));
    throw link_failure{("hcc: error: kernels that call across files need the section '" +
                        linking::section + "'; do not strip it or discard it in a linker script\n")
                           .str()};
  }

  /// Gives the linker's messages.
  std::string link(llvm::ArrayRef<llvm::StringRef> last_arguments = {}) {
    // The additions come first, since an archive or library serves only what precedes it.
    std::vector<llvm::StringRef> command = {linker_};
    llvm::append_range(command, additions_);
    llvm::append_range(command, arguments_);
    llvm::append_range(command, last_arguments);
    const std::string log = temporary_file();
    std::string failure;
    const int status = llvm::sys::ExecuteAndWait(linker_, command, std::nullopt,
                                                 {std::nullopt, std::nullopt, log}, 0, 0, &failure);
    if (status < 0)
      throw link_failure{"hcc: error: the linker '" + linker_ + "' failed: " + failure + '\n'};
    std::string messages =
        checked(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(log)))->getBuffer().str();
    if (status != 0)
      throw link_failure{std::move(messages), status};
    return messages;
  }

  std::string temporary_file(llvm::StringRef contents = "") {
    llvm::SmallString<128> path;
    int file = -1;
    if (const std::error_code code = llvm::sys::fs::createTemporaryFile("hcamp", "o", file, path))
      throw link_failure{"hcc: error: cannot create a temporary file: " + code.message() + '\n'};
    removers_.emplace_back(path);
    llvm::raw_fd_ostream(file, /*shouldClose=*/true) << contents;
    return std::string(path);
  }

  std::string linker_;
  llvm::ArrayRef<const char*> arguments_;
  std::set<std::string> additions_;
  std::list<llvm::FileRemover> removers_;
  llvm::LLVMContext context_;
};

} // namespace
} // namespace hcamp::driver

int main(int argc, const char** argv) {
  using namespace hcamp::driver;
  // The variable is unset if somebody repeats a command that `hcc -v` showed.
  const char* const named = std::getenv(linker_variable);
  const std::string linker = named != nullptr ? named : "ld";
  try {
    const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(linker);
    link_job(path ? *path : linker, {argv + 1, argv + argc}).run();
    return 0;
  } catch (const link_failure& failure) {
    llvm::errs() << failure.message;
    return failure.status;
  }
}

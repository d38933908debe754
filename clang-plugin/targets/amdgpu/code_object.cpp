#include "targets/amdgpu/code_object.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace hcamp::compiler::amdgpu {
namespace {

[[noreturn]] void fail_to_link(const llvm::Twine& cause) {
  llvm::report_fatal_error("cannot link the kernels for AMD GPUs: " + cause,
                           /*gen_crash_diag=*/false);
}

struct temporary_file {
  explicit temporary_file(llvm::StringRef suffix) {
    if (const std::error_code failure = llvm::sys::fs::createTemporaryFile("hcamp", suffix, path))
      fail_to_link("no temporary file can be made (" + failure.message() + "); check TMPDIR");
    remover.setFile(path);
  }

  llvm::SmallString<128> path;
  llvm::FileRemover remover;
};

llvm::Expected<std::string> run_lld(llvm::StringRef object, llvm::StringRef lld) {
  const temporary_file input("o");
  const temporary_file output("hsaco");
  if (llvm::Error failure = llvm::writeToOutput(input.path, [&](llvm::raw_ostream& out) {
        out << object;
        return llvm::Error::success();
      }))
    return failure;
  std::string cause;
  if (llvm::sys::ExecuteAndWait(
          lld, {lld, "-shared", "--no-undefined", "--threads=1", input.path, "-o", output.path}, {},
          {}, 0, 0, &cause) != 0)
    return llvm::createStringError("'" + lld + "' failed. " + cause);
  const auto linked = llvm::MemoryBuffer::getFile(output.path);
  if (!linked)
    return llvm::createFileError(output.path, linked.getError());
  return (*linked)->getBuffer().str();
}

} // namespace

std::string link_code_object(llvm::StringRef object, llvm::StringRef lld) {
  llvm::Expected<std::string> linked = run_lld(object, lld);
  if (!linked)
    fail_to_link(llvm::toString(linked.takeError()));
  return std::move(*linked);
}

} // namespace hcamp::compiler::amdgpu

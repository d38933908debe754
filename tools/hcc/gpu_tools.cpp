#include "gpu_tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <vector>

namespace hcamp::driver {
namespace {

/// Such as "LLVM19.1.7". LLVM's own function for this would bring all of its IR into hcc.
llvm::Expected<std::string> producer_of(llvm::StringRef bitcode) {
  if (!bitcode.consume_front("BC\xc0\xde"))
    return llvm::createStringError("it is not LLVM bitcode");
  llvm::BitstreamCursor cursor(bitcode);
  llvm::BitstreamEntry entry{};
  llvm::SmallVector<std::uint64_t> letters;
  if (llvm::Error failure = cursor.advance().moveInto(entry))
    return failure;
  if (llvm::Error failure = cursor.EnterSubBlock(llvm::bitc::IDENTIFICATION_BLOCK_ID))
    return failure;
  if (llvm::Error failure = cursor.advance().moveInto(entry))
    return failure;
  if (llvm::Error failure = cursor.readRecord(entry.ID, letters).takeError())
    return failure;
  return std::string(letters.begin(), letters.end());
}

/// Empty if our LLVM can read the file.
std::string why_unreadable(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return file.getError().message();
  llvm::Expected<std::string> producer = producer_of((*file)->getBuffer());
  if (!producer)
    return llvm::toString(producer.takeError());
  llvm::StringRef version = llvm::StringRef(*producer).drop_until(llvm::isDigit);
  unsigned major = 0;
  version.consumeInteger(10, major);
  return major > LLVM_VERSION_MAJOR ? "it is for " + *producer + ", which is too new" : "";
}

} // namespace

llvm::Expected<std::string> find_libdevice(const std::optional<std::string>& named_toolkit) {
  const std::vector<std::string> toolkits =
      named_toolkit ? std::vector{*named_toolkit}
                    : std::vector<std::string>{"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda",
                                               "/usr/lib/nvidia-cuda-toolkit"};
  for (const std::string& toolkit : toolkits)
    for (const char* file : {"/nvvm/libdevice/libdevice.10.bc", "/libdevice/libdevice.10.bc"})
      if (llvm::sys::fs::exists(toolkit + file))
        return toolkit + file;
  if (named_toolkit && !named_toolkit->empty())
    return llvm::createStringError("'" + *named_toolkit +
                                   "' is no CUDA toolkit: it lacks nvvm/libdevice/libdevice.10.bc");
  return "";
}

llvm::Expected<std::string> find_ocml(const std::optional<std::string>& named_folder) {
  std::vector<std::string> folders;
  if (named_folder)
    folders = {*named_folder};
  else
    folders = {llvm::sys::Process::GetEnv("ROCM_PATH").value_or("/opt/rocm") + "/amdgcn/bitcode",
               "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"};
  std::string reasons;
  for (const std::string& folder : folders) {
    const std::string path = folder + "/ocml.bc";
    const std::string reason = why_unreadable(path);
    if (reason.empty())
      return path;
    reasons.append(reasons.empty() ? "'" : "; '").append(path).append("': ").append(reason);
  }
  return llvm::createStringError("code for AMD GPUs needs ROCm's device libraries (" + reasons +
                                 "); install rocm-device-libs, or name their folder with "
                                 "--rocm-device-lib-path");
}

llvm::Expected<std::string> find_lld() {
  std::string lld = (llvm::sys::path::parent_path(HCAMP_CLANG) + "/ld.lld").str();
  if (!llvm::sys::fs::can_execute(lld))
    return llvm::createStringError("code for AMD GPUs needs '" + lld + "'; install lld-" +
                                   llvm::Twine(LLVM_VERSION_MAJOR));
  return lld;
}

} // namespace hcamp::driver

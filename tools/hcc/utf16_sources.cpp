#include "utf16_sources.h"

#include "memory_file.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace hcamp::driver {

llvm::Expected<std::vector<std::string>> remap_utf16_sources(llvm::ArrayRef<std::string> files) {
  std::vector<std::string> arguments;
  for (const std::string& path : files) {
    // A pipe can be read only once. Clang reports the files that cannot be read.
    if (!llvm::sys::fs::is_regular_file(path))
      continue;
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
      continue;
    const llvm::ArrayRef bytes((*file)->getBufferStart(), (*file)->getBufferSize());
    if (!llvm::hasUTF16ByteOrderMark(bytes))
      continue;
    std::string text;
    if (!llvm::convertUTF16ToUTF8String(bytes, text))
      return llvm::createStringError(
          "'" + path + "' starts as UTF-16 but is not valid as such; save it as UTF-8");
    llvm::Expected<std::string> copy = make_memory_file(text);
    if (!copy)
      return copy.takeError();
    arguments.insert(arguments.end(), {"-Xclang", "-remap-file", "-Xclang", path + ';' + *copy});
  }
  return arguments;
}

} // namespace hcamp::driver

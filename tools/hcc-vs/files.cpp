#include "files.h"

#include "../../msvc/detail/paths.h"
#include "failure.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fnmatch.h>

namespace hcamp::vs {
namespace {

void add_matches(const path& folder, llvm::StringRef pattern, std::vector<path>& found) {
  const auto [part, rest] = pattern.split('/');
  // Brackets are plain characters on Windows.
  const std::string glob = llvm::join(llvm::split(part, '['), "\\[");
  if (part == "**")
    add_matches(folder, rest.empty() ? "*" : rest, found);
  std::error_code is_no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, is_no_folder)) {
    if (::fnmatch(glob.c_str(), entry.path().filename().c_str(), FNM_CASEFOLD) != 0)
      continue;
    if (part == "**") {
      // CMake keeps sources of its own in a folder that it builds in.
      if (!entry.is_symlink() && entry.path().filename() != "CMakeFiles")
        add_matches(entry, pattern, found);
    } else if (!rest.empty()) {
      add_matches(entry, rest, found);
    } else if (entry.is_regular_file()) {
      found.push_back(entry);
    }
  }
}

std::string with_slashes(llvm::StringRef written) {
  return llvm::join(llvm::split(written, '\\'), "/");
}

} // namespace

std::string read_text(const path& file) {
  const auto contents = llvm::MemoryBuffer::getFile(file.string());
  if (!contents)
    throw bad_input("cannot read '" + file.string() + "': " + contents.getError().message());
  llvm::StringRef bytes = (*contents)->getBuffer();
  if (const llvm::ArrayRef letters(bytes.data(), bytes.size());
      llvm::hasUTF16ByteOrderMark(letters)) {
    std::string text;
    if (!llvm::convertUTF16ToUTF8String(letters, text))
      throw bad_input("'" + file.string() + "' starts as UTF-16, but is damaged or cut short");
    return text;
  }
  bytes.consume_front("\xef\xbb\xbf");
  return bytes.str();
}

bool has_extension(const path& file, llvm::StringRef extension) {
  return extension.equals_insensitive(file.extension().string());
}

bool has_drive(llvm::StringRef written) { return written.size() > 1 && written[1] == ':'; }

path locate(const path& folder, llvm::StringRef written) {
  if (has_drive(written))
    return written.str();
  const path place = (folder / with_slashes(written)).lexically_normal();
  return hcamp::msvc::native_path("", place.has_filename() ? place : place.parent_path());
}

std::vector<path> locate_all(const path& folder, llvm::StringRef pattern) {
  const std::string text = with_slashes(pattern);
  const std::size_t start = text.rfind('/', text.find_first_of("*?")) + 1;
  std::vector<path> found;
  add_matches(locate(folder, text.substr(0, start)), text.substr(start), found);
  std::ranges::sort(found);
  return found;
}

path locate_above(const path& folder, llvm::StringRef name) {
  if (path file = locate(folder, name); is_regular_file(file))
    return file;
  return folder.has_relative_path() ? locate_above(folder.parent_path(), name) : path();
}

xml_file::xml_file(const path& file, llvm::StringRef root_name)
    : file(file), text_(read_text(file)) {
  if (const pugi::xml_parse_result result = document_.load_buffer(
          text_.data(), text_.size(), pugi::parse_default | pugi::parse_trim_pcdata);
      !result)
    throw bad_input(place_at(result.offset) + ": this is not well-formed XML: " +
                    llvm::StringRef(result.description()).lower());
  if (root().name() != root_name)
    throw bad_input(place_of(root()) + ": expected <" + root_name + ">, but found <" +
                    root().name() + ">");
}

std::string xml_file::place_at(std::size_t offset) const {
  return file.string() + ':' +
         std::to_string(llvm::StringRef(text_).take_front(offset).count('\n') + 1);
}

} // namespace hcamp::vs

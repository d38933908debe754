/// \file
/// Files and paths as Visual Studio writes them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <pugixml.hpp>

#include <filesystem>
#include <vector>

namespace hcamp::vs {

using std::filesystem::path;

/// As UTF-8, without a byte order mark.
std::string read_text(const path& file);

bool has_extension(const path& file, llvm::StringRef extension);

/// Such as `C:\Libraries`, which is on the author's machine.
bool has_drive(llvm::StringRef written);

/// The place that Windows would reach from `folder`, spelt as it is on disk as far as it exists.
path locate(const path& folder, llvm::StringRef written);

/// The files that a path with `*`, `?` or `**` matches, in order.
std::vector<path> locate_all(const path& folder, llvm::StringRef pattern);

/// The nearest file of this name in `folder` or above it, or an empty path.
path locate_above(const path& folder, llvm::StringRef name);

class xml_file {
public:
  xml_file(const path& file, llvm::StringRef root_name);

  pugi::xml_node root() const { return document_.document_element(); }
  /// As `FILE:LINE`.
  std::string place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

  const path file;

private:
  std::string place_at(std::size_t offset) const;

  std::string text_;
  pugi::xml_document document_;
};

} // namespace hcamp::vs

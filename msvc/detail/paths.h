/// \file
/// Paths as Windows reads them. Both the plugin and the programs that it builds use this.
#pragma once

#include <algorithm>
#include <string>

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

namespace hcamp {
namespace msvc {

inline bool exists(const std::string& path) {
  struct stat status;
  return ::stat(path.c_str(), &status) == 0;
}

/// The entry of `folder` that differs from `name` at most in letter case, or else `name`.
inline std::string entry_like(const std::string& folder, const std::string& name) {
  std::string found;
  if (DIR* const entries = exists(folder + name) ? nullptr : ::opendir((folder + '.').c_str())) {
    while (const dirent* const entry = ::readdir(entries))
      if (::strcasecmp(entry->d_name, name.c_str()) == 0 &&
          (found.empty() || entry->d_name < found))
        found = entry->d_name;
    ::closedir(entries);
  }
  return found.empty() ? name : found;
}

/// `path` with slashes, and with each part that exists spelt as it is on disk. `folder`, where the
/// path starts, is empty or ends in a slash.
inline std::string native_path(const std::string& folder, std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    path.replace(start, end - start,
                 entry_like(folder + path.substr(0, start), path.substr(start, end - start)));
  }
  return path;
}

} // namespace msvc
} // namespace hcamp

#include "support/cpu_quota.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <sstream>
#include <vector>

namespace hcamp::detail {
namespace {

using std::filesystem::path;

/// The program's own locale might take a comma or a dot for part of a number.
std::ifstream open_plainly(const path& file) {
  std::ifstream stream;
  stream.imbue(std::locale::classic());
  stream.open(file);
  return stream;
}

bool lists_cpu(const std::string& list) {
  return ("," + list + ",").find(",cpu,") != std::string::npos;
}

/// Lines of /proc/self/cgroup read "number:controllers:group". Version 2 names no controllers.
std::optional<path> own_group(const path& root, bool is_version_2) {
  std::ifstream lines = open_plainly(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(lines, number, ':') &&
                                               std::getline(lines, controllers, ':') &&
                                               std::getline(lines, group);)
    if (is_version_2 ? controllers.empty() : lists_cpu(controllers))
      return group;
  return std::nullopt;
}

/// The table of mounts writes a space or a backslash as a backslash and three octal digits.
path unescaped(std::string text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at)
    text.replace(at, 4, 1, static_cast<char>(std::strtol(text.substr(at + 1, 3).c_str(), {}, 8)));
  return text;
}

std::optional<unsigned> quota_of(const path& folder, bool is_version_2) {
  // No limit is written "max" in version 2, and -1 in version 1.
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (is_version_2) {
    open_plainly(folder / "cpu.max") >> quota >> period;
  } else {
    open_plainly(folder / "cpu.cfs_quota_us") >> quota;
    open_plainly(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0)
    return std::nullopt;
  return std::min<std::int64_t>((quota - 1) / period + 1, std::numeric_limits<unsigned>::max());
}

} // namespace

std::optional<unsigned> cores_in_quota(const std::string& root) {
  std::optional<unsigned> tightest;
  std::ifstream mounts = open_plainly(path(root) / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    // id parent device mounted-group mount-point options [tags...] - type source controllers
    std::istringstream words(line);
    const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
    constexpr std::size_t least_fields = 10;
    if (fields.size() < least_fields)
      continue;
    const std::string& type = fields[fields.size() - 3];
    const bool is_version_2 = type == "cgroup2";
    if (!is_version_2 && (type != "cgroup" || !lists_cpu(fields.back())))
      continue;
    const std::optional<path> group = own_group(root, is_version_2);
    const path steps = group ? group->lexically_relative(unescaped(fields[3])) : path();
    if (steps.empty() || *steps.begin() == "..")
      continue;
    path folder = path(root) / unescaped(fields[4]).relative_path();
    for (const path& step : "." / steps)
      if (const std::optional<unsigned> cores = quota_of(folder /= step, is_version_2))
        tightest = std::min(*cores, tightest.value_or(*cores));
  }
  return tightest;
}

} // namespace hcamp::detail

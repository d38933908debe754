/// \file
/// The share of processor time that a container or a service gives the process.
#pragma once

#include <optional>
#include <string>

namespace hcamp::detail {

/// The tightest quota of the process's control group and of those above it, in version 1 or 2, in
/// cores and rounded up. `root` is the folder that holds proc/ and the groups' mounts.
std::optional<unsigned> cores_in_quota(const std::string& root);

} // namespace hcamp::detail

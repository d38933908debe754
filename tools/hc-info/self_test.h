/// \file
/// The small kernel of `hc-info --test`.
#pragma once

#include <string>

namespace hcamp::info {

/// Throws if it fails or gives a wrong result. Calls `step` before each part.
void run_self_test(const std::string& path, void (*step)(const char*));

} // namespace hcamp::info

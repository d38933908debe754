/// \file
/// What hcc and hcamp-ld agree on.
#pragma once

namespace hcamp::driver {

/// The environment variable that names the linker which Clang would have run.
constexpr const char* linker_variable = "HCAMP_LINKER";

} // namespace hcamp::driver

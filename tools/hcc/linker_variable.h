/// \file
/// What hcc and hcamp-ld agree on.
#pragma once

namespace hcamp::driver {

/// The environment variable that names the linker which Clang would have run.
constexpr const char* linker_variable = "HCAMP_LINKER";
/// Set only if an option of the link names the place.
constexpr const char* cuda_path_variable = "HCAMP_LINKER_CUDA_PATH";
constexpr const char* ocml_folder_variable = "HCAMP_LINKER_OCML_FOLDER";

} // namespace hcamp::driver

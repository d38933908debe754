/// \file
/// Separates hcc's own options from those that go to Clang.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace hcamp::driver {

struct command_line {
  bool is_amp = false; ///< `-std=c++amp` without `-hc`.
  bool is_permissive = false;
  bool is_cpu_only = false;
  bool checks_kernels = false;
  bool coarsens = true;
  bool checks_ranges = true;
  bool instruments_kernels = true;
  bool is_msvc_compatible = false;
  bool is_c_driver = false;          ///< hcc was called by the name `clang`.
  bool forbids_optimisation = false; ///< The last `-O` is `-O0` or `-Og`.
  bool prints_source = false;        ///< `-E`.
  bool prints_macros = false;        ///< `-dM`.
  bool lists_headers = false;        ///< `-M` or `-MM`.
  bool writes_header_list = false;   ///< `-MD` or `-MMD`.
  bool names_standard = false;
  bool has_linker_inputs = false; ///< Such as `-l`.
  bool wants_warnings = true;
  bool wants_help = false;
  bool wants_version = false;
  std::optional<std::string> cuda_path;
  std::optional<std::string> ocml_folder;
  std::string linker = "ld";                  ///< A name or a path.
  std::optional<std::string> linker_path;     ///< From `--ld-path`, which wins over `-fuse-ld`.
  std::vector<std::string> tool_folders;      ///< From `-B`.
  std::vector<std::string> pass_options;      ///< For `-mllvm`.
  std::vector<std::string> amd_settings;      ///< For the plugin.
  std::vector<std::string> host_only_notices; ///< Warnings for files with kernels.
  std::vector<std::string> input_files;
  std::vector<std::string> for_clang;
  std::vector<std::string> warnings;
};

/// Expands response files. `arguments` starts with the program's name.
llvm::Expected<command_line> parse_command_line(llvm::ArrayRef<const char*> arguments);

} // namespace hcamp::driver

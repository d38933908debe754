#include "clang_command.h"

#include "gpu_tools.h"
#include "precompiled_headers.h"
#include "utf16_sources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace hcamp::driver {
namespace {

using argument_list = std::vector<std::string>;

/// Holds hcamp-ld under the name `ld`, so that `-B` gives it to GCC too.
constexpr const char* linker_folder = "/libexec/hcamp";

void add_language(const command_line& line, argument_list& arguments) {
  // Clang's default is GNU C++17, which dropped these.
  if (!line.names_standard)
    arguments.insert(arguments.end(), {"-Wno-register", "-Wno-dynamic-exception-spec"});
  // The second lets hc::half be a parameter.
  arguments.insert(arguments.end(),
                   {"-fdeclspec", "-Xclang", "-fnative-half-arguments-and-returns"});
  const std::string dialect = line.is_amp ? "AMP" : "HC";
  for (const std::string& macro :
       argument_list{"__HCC__", "__KALMAR_CC__", "__HCC_CPU__", "__KALMAR_CPU__",
                     "__HCC_" + dialect + "__", "__KALMAR_" + dialect + "__"})
    arguments.push_back("-D" + macro);
  // The last release of the original compiler. Programs test the back end to choose the code that
  // has 64-lane wavefronts and group segments, which every target here provides.
  arguments.insert(arguments.end(),
                   {"-D__hcc_major__=3", "-D__hcc_minor__=1", "-D__hcc_patchlevel__=20023",
                    "-D__hcc_workweek__=20023", "-D__hcc_version__=\"3.1.20023\"",
                    "-DHCC_BACKEND_AMDGPU=(1)", "-D__hcc_backend__=HCC_BACKEND_AMDGPU"});
}

void add_plugin(const command_line& line, const std::string& path, const std::string& libdevice,
                argument_list& arguments) {
  arguments.push_back("-fplugin=" + path);
  const std::pair<bool, std::string> settings[] = {
      {line.is_amp, "amp"},
      {line.is_permissive, "permissive"},
      {line.forbids_optimisation, "no-optimisation"},
      {line.is_cpu_only, "no-ptx"},
      {!line.coarsens, "no-coarsening"},
      {!line.checks_ranges, "no-range-checks"},
      {!line.instruments_kernels, "no-instrumentation"},
      {line.checks_kernels, "check-kernels"},
      {!libdevice.empty(), "libdevice=" + libdevice}};
  for (const auto& [applies, setting] : settings)
    if (applies)
      arguments.push_back("-fplugin-arg-hcamp-" + setting);
  for (const std::string& option : line.pass_options)
    arguments.insert(arguments.end(), {"-mllvm", option});
  for (const std::string& notice : line.host_only_notices)
    arguments.push_back("-fplugin-arg-hcamp-host-only=" + notice);
  for (const std::string& setting : line.amd_settings)
    arguments.push_back("-fplugin-arg-hcamp-" + setting);
}

/// Clang's own actions for `-E` and `-M` would see only the host's side of a file.
void add_preprocessing(const command_line& line, argument_list& arguments) {
  if ((!line.prints_source && !line.lists_headers) || line.prints_macros)
    return;
  const bool prints = !line.lists_headers || line.writes_header_list;
  arguments.insert(arguments.end(),
                   {"-Xclang", "-plugin", "-Xclang", prints ? "hcamp-print" : "hcamp-list"});
}

/// The prelude comes before any `-include` of the user's, and starts the plugin's part.
void add_msvc_compatibility(const std::string& headers, argument_list& arguments) {
  arguments.insert(arguments.end(), {"-isystem", headers + "/hcamp/msvc", "-include",
                                     "hcamp/msvc/detail/prelude.h", "-D_MSC_VER=1916"});
  // The C and C++ libraries must still see a standard, GNU-like compiler.
  arguments.insert(arguments.end(), {"-fms-compatibility", "-fms-compatibility-version=19.16",
                                     "-fgnuc-version=4.2.1", "-fms-define-stdc"});
  // Visual C++ reads a template's body on use, wraps on overflow and ignores aliasing rules.
  arguments.insert(arguments.end(),
                   {"-fdelayed-template-parsing", "-fno-strict-aliasing", "-fwrapv"});
  // Lets a pointer be ordered against 0, as in `p <= 0`.
  arguments.insert(arguments.end(), {"-Xclang", "-fdebugger-support"});
  for (const char* accepted :
       {"microsoft", "c++11-narrowing", "address-of-temporary", "writable-strings",
        "ignored-attributes", "ignored-pragmas", "unknown-pragmas", "extra-tokens",
        "invalid-token-paste", "reserved-user-defined-literal", "invalid-source-encoding",
        "nonportable-include-path", "delayed-template-parsing-in-cxx20", "register",
        "dynamic-exception-spec"})
    arguments.push_back(std::string("-Wno-") + accepted);
}

/// Each group applies only to some steps, and Clang would warn of it in the others.
void add_quietly(argument_list& arguments, const argument_list& group) {
  arguments.emplace_back("--start-no-unused-arguments");
  arguments.insert(arguments.end(), group.begin(), group.end());
  arguments.emplace_back("--end-no-unused-arguments");
}

} // namespace

llvm::Expected<argument_list> clang_arguments(const command_line& line, llvm::StringRef program) {
  const std::string prefix(llvm::sys::path::parent_path(llvm::sys::path::parent_path(program)));
  llvm::Expected<std::string> libdevice = find_libdevice(line.cuda_path);
  if (!libdevice)
    return libdevice.takeError();
  const std::string headers = prefix + "/include";
  const std::string libraries = prefix + "/lib";

  llvm::Expected<argument_list> remappings = remap_utf16_sources(line.input_files);
  if (!remappings)
    return remappings.takeError();
  argument_list compiling = std::move(*remappings);
  if (line.is_msvc_compatible)
    add_msvc_compatibility(headers, compiling);
  compiling.insert(compiling.end(), {"-isystem", headers, "-pthread"});
  // Otherwise each user of a precompiled header repeats that work, in both passes.
  compiling.emplace_back("-fpch-instantiate-templates");
  add_language(line, compiling);
  add_plugin(line, libraries + "/hcamp-plugin.so", *libdevice, compiling);
  add_preprocessing(line, compiling);

  argument_list arguments;
  if (line.is_c_driver)
    arguments.emplace_back("--driver-mode=gcc");
  add_quietly(arguments, compiling);
  // After `--` everything is a file.
  const auto files_only = std::ranges::find(line.for_clang, "--");
  arguments.insert(arguments.end(), line.for_clang.begin(), files_only);
  if (files_only != line.for_clang.end())
    for (const std::string& file : llvm::make_range(files_only + 1, line.for_clang.end()))
      arguments.push_back(file.starts_with('-') ? "./" + file : file);
  if (line.has_linker_inputs || (!line.input_files.empty() && !only_precompiles(line.for_clang))) {
    add_quietly(arguments,
                {"--ld-path=" + prefix + linker_folder + "/ld", "-L" + libraries, "-Xlinker",
                 "-rpath", "-Xlinker", libraries, "-Wl,--push-state,--as-needed", "-lhcamp",
                 "-lmvec", "-ltbb", "-Wl,--pop-state"});
    // For the drafts of <filesystem>.
    if (line.is_msvc_compatible)
      add_quietly(arguments, {"-lstdc++fs"});
  }
  return arguments;
}

std::string real_linker(const command_line& line) {
  const std::string name = line.linker_path.value_or(line.linker);
  llvm::SmallVector<llvm::StringRef> folders(line.tool_folders.begin(), line.tool_folders.end());
  // hcamp-ld would run itself without end.
  llvm::erase_if(folders,
                 [](llvm::StringRef folder) { return folder.rtrim('/').ends_with(linker_folder); });
  folders.push_back(llvm::sys::path::parent_path(HCAMP_CLANG));
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name, folders);
  return path ? *path : name;
}

} // namespace hcamp::driver

#include "clang_command.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace hcamp::driver {
namespace {

using argument_list = std::vector<std::string>;

/// Gives an empty path if there is no toolkit in the usual places.
llvm::Expected<std::string> find_libdevice(const command_line& line) {
  const argument_list toolkits =
      line.cuda_path ? argument_list{*line.cuda_path}
                     : argument_list{"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda",
                                     "/usr/lib/nvidia-cuda-toolkit"};
  for (const std::string& toolkit : toolkits)
    for (const char* file : {"/nvvm/libdevice/libdevice.10.bc", "/libdevice/libdevice.10.bc"})
      if (llvm::sys::fs::exists(toolkit + file))
        return toolkit + file;
  if (line.cuda_path && !line.cuda_path->empty())
    return llvm::createStringError("'" + *line.cuda_path +
                                   "' is no CUDA toolkit: it lacks nvvm/libdevice/libdevice.10.bc");
  return "";
}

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
  const std::pair<bool, std::string> settings[] = {{line.is_amp, "amp"},
                                                   {line.is_permissive, "permissive"},
                                                   {line.forbids_optimisation, "no-optimisation"},
                                                   {line.is_cpu_only, "no-ptx"},
                                                   {!libdevice.empty(), "libdevice=" + libdevice}};
  for (const auto& [applies, setting] : settings)
    if (applies)
      arguments.push_back("-fplugin-arg-hcamp-" + setting);
}

/// Each group applies only to some steps, and Clang would warn of it in the others.
void add_quietly(argument_list& arguments, const argument_list& group) {
  arguments.emplace_back("--start-no-unused-arguments");
  arguments.insert(arguments.end(), group.begin(), group.end());
  arguments.emplace_back("--end-no-unused-arguments");
}

} // namespace

llvm::Expected<argument_list> clang_arguments(const command_line& line, llvm::StringRef program) {
  const llvm::StringRef tools = llvm::sys::path::parent_path(program);
  const llvm::StringRef prefix = llvm::sys::path::parent_path(tools);
  llvm::Expected<std::string> libdevice = find_libdevice(line);
  if (!libdevice)
    return libdevice.takeError();
  const std::string libraries = (prefix + "/lib").str();

  argument_list compiling = {"-isystem", (prefix + "/include").str(), "-pthread"};
  add_language(line, compiling);
  add_plugin(line, libraries + "/hcamp-plugin.so", *libdevice, compiling);

  argument_list arguments;
  add_quietly(arguments, compiling);
  // After `--` everything is a file.
  const auto files_only = std::ranges::find(line.for_clang, "--");
  arguments.insert(arguments.end(), line.for_clang.begin(), files_only);
  if (files_only != line.for_clang.end())
    for (const std::string& file : llvm::make_range(files_only + 1, line.for_clang.end()))
      arguments.push_back(file.starts_with('-') ? "./" + file : file);
  if (line.has_inputs)
    add_quietly(arguments,
                {("--ld-path=" + tools + "/hcamp-ld").str(), "-L" + libraries, "-Xlinker", "-rpath",
                 "-Xlinker", libraries, "-Wl,--push-state,--as-needed", "-lhcamp", "-lmvec",
                 "-Wl,--pop-state"});
  return arguments;
}

std::string real_linker(const command_line& line) {
  const std::string name = line.linker_path.value_or(line.linker);
  llvm::SmallVector<llvm::StringRef> folders(line.tool_folders.begin(), line.tool_folders.end());
  folders.push_back(llvm::sys::path::parent_path(HCAMP_CLANG));
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name, folders);
  return path ? *path : name;
}

} // namespace hcamp::driver

/// \file
/// hcc-config and clamp-config: print the flags that build files pass to hcc.

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>

namespace {

constexpr const char* help = R"(Usage: hcc-config OPTION...

Prints flags for hcc. Under the name clamp-config, they choose C++ AMP and not hc.

  --cxxflags   Flags for compiling.
  --ldflags    Flags for linking.
  --shared     Flags for a shared library.
  --prefix     $HCC_HOME, or else the folder of this program.

--install, --build, --verbose and --brief are accepted and do nothing.
)";

/// Build files paste the output into a command unquoted. hcc finds its own files without these
/// flags, so a path that would not survive is left out.
bool survives_shell(const std::string& path) {
  return path.find_first_of(" \t\n\"'`\\$&|;<>()*?[]{}#,") == std::string::npos;
}

} // namespace

int main(int argc, const char** argv) {
  const std::string name = std::filesystem::path(argv[0]).filename();
  const std::string prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const std::string dialect = name == "clamp-config" ? " -std=c++amp" : " -hc -std=c++amp";
  std::string compiling = dialect;
  std::string linking = dialect;
  if (survives_shell(prefix)) {
    compiling += " -I" + prefix + "/include";
    linking += " -L" + prefix + "/lib -Wl,--rpath=" + prefix + "/lib";
  }
  linking += " -ldl -lm -lpthread -lhc_am -lmcwamp";

  if (argc < 2) {
    std::fputs(help, stderr);
    return 2;
  }
  // No newline ends the output: CMake files use it unstripped.
  std::string output;
  for (const std::string_view option : std::span(argv + 1, argc - 1)) {
    if (option == "--cxxflags") {
      output += compiling;
    } else if (option == "--ldflags") {
      output += linking;
    } else if (option == "--shared") {
      output += " -shared -fPIC";
    } else if (option == "--prefix") {
      const char* const home = std::getenv("HCC_HOME");
      output += home != nullptr ? home : prefix + "/bin";
    } else if (option == "--help" || option == "-h") {
      std::fputs(help, stdout);
      return 0;
    } else if (option == "--gtest" || option == "--bolt") {
      std::fprintf(stderr, "%s: warning: '%s' is ignored: hcamp does not ship that library\n",
                   name.c_str(), std::string(option).c_str());
    } else if (option != "--install" && option != "--build" && option != "--verbose" &&
               option != "--brief") {
      std::fprintf(stderr, "%s: error: unknown option '%s'; --help lists the options\n",
                   name.c_str(), std::string(option).c_str());
      return 2;
    }
  }
  std::fputs(output.c_str(), stdout);
  return 0;
}

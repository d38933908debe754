#include "command_line.h"

#include "amd_targets.h"
#include "old_options.h"
#include "option_limits.h"
#include "precompiled_headers.h"

#include <clang/Driver/Options.h>
#include <llvm/Option/Arg.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

namespace hcamp::driver {
namespace {

namespace option = clang::driver::options;

struct dialect_flags {
  bool has_hc = false;
  bool has_amp = false;
};

/// Gives false if the option is not one of hcc's own.
bool take_own_option(llvm::StringRef text, command_line& line, dialect_flags& dialect) {
  if (text == "-hc")
    dialect.has_hc = true;
  else if (text == "-std=c++amp" || text == "--std=c++amp" || text == "-famp")
    dialect.has_amp = true;
  else if (text == "-fpermissive")
    line.is_permissive = true;
  else if (text == "-cpu")
    line.is_cpu_only = true;
  else if (text == "-frange-checks" || text == "-fno-range-checks")
    line.checks_ranges = text == "-frange-checks";
  else if (text == "-finstrument-kernels" || text == "-fno-instrument-kernels")
    line.instruments_kernels = text == "-finstrument-kernels";
  else if (text == "-fcoarsen" || text == "-fno-coarsen")
    line.coarsens = text == "-fcoarsen";
  else if (text.starts_with("--print-after=") || text.starts_with("--skip-pass="))
    line.pass_options.push_back("-hcamp-" + text.drop_front(2).str());
  else if (text == "--msvc-compat")
    line.is_msvc_compatible = true;
  else if (text == "--check-kernels")
    line.checks_kernels = true;
  else if (text == "--help" || text == "-help")
    line.wants_help = true;
  else if (text.consume_front("--cuda-path="))
    line.cuda_path = text;
  else
    return false;
  return true;
}

std::string linker_named(llvm::StringRef flavour) {
  if (flavour.empty() || flavour == "ld")
    return "ld";
  return flavour.starts_with('/') ? flavour.str() : "ld." + flavour.str();
}

llvm::Error note_clang_option(const llvm::opt::Arg& argument, command_line& line) {
  const llvm::opt::Option kind = argument.getOption();
  if (kind.matches(option::OPT_INPUT) || kind.matches(option::OPT__DASH_DASH))
    llvm::append_range(line.input_files, argument.getValues());
  else if (kind.hasFlag(option::LinkerInput))
    line.has_linker_inputs = true;
  else if (kind.matches(option::OPT_w))
    line.wants_warnings = false;
  else if (kind.matches(option::OPT_O_Group))
    line.forbids_optimisation = kind.matches(option::OPT_O0) || argument.containsValue("g");
  else if (kind.matches(option::OPT_std_EQ) || kind.matches(option::OPT_ansi))
    line.names_standard = true;
  else if (kind.matches(option::OPT_E))
    line.prints_source = true;
  else if (kind.matches(option::OPT_dM))
    line.prints_macros = true;
  else if (kind.matches(option::OPT_M) || kind.matches(option::OPT_MM))
    line.lists_headers = true;
  else if (kind.matches(option::OPT_MD) || kind.matches(option::OPT_MMD))
    line.writes_header_list = true;
  else if (kind.matches(option::OPT_fuse_ld_EQ))
    line.linker = linker_named(argument.getValue());
  else if (kind.matches(option::OPT_ld_path_EQ))
    line.linker_path = argument.getValue();
  else if (kind.matches(option::OPT_B))
    line.tool_folders.emplace_back(argument.getValue());
  else if (kind.matches(option::OPT__version))
    line.wants_version = true;
  else if (kind.matches(option::OPT_save_temps_EQ))
    return llvm::createStringError("'-save-temps' is not supported: kernels are compiled from the "
                                   "source itself; use -E, -S or -S -emit-llvm to see a stage");
  return llvm::Error::success();
}

/// If CMake saw `_MSC_VER` there, it would leave out precompiled headers, -std and -fPIC.
bool identifies_compiler_for_cmake(llvm::StringRef file) {
  return llvm::is_contained({"CMakeCCompilerId", "CMakeCXXCompilerId"},
                            llvm::sys::path::stem(file));
}

/// Clang++ would take a `.c` file for C++. That is meant only if a C++ standard is named.
class c_file_marker {
public:
  explicit c_file_marker(llvm::ArrayRef<const char*> words)
      : names_cxx_standard_(llvm::any_of(words, [](llvm::StringRef word) {
          return word.contains("-std=") && word.contains("++") && !word.ends_with("amp");
        })) {}

  /// Call before the argument itself is appended.
  void mark(const llvm::opt::Arg& argument, std::vector<std::string>& for_clang) {
    if (argument.getOption().matches(option::OPT_x)) {
      names_language_ = llvm::StringRef(argument.getValue()) != "none";
      is_marked_c_ = false;
    } else if (argument.getOption().matches(option::OPT_INPUT) && !names_language_ &&
               !names_cxx_standard_) {
      const bool is_c = llvm::StringRef(argument.getValue()).ends_with(".c");
      if (std::exchange(is_marked_c_, is_c) != is_c)
        for_clang.emplace_back(is_c ? "-xc" : "-xnone");
    }
  }

private:
  bool names_cxx_standard_;
  bool names_language_ = false;
  bool is_marked_c_ = false;
};

} // namespace

llvm::Expected<command_line> parse_command_line(llvm::ArrayRef<const char*> arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> words(arguments.drop_front());
  if (llvm::Error failure = llvm::cl::ExpansionContext(storage, llvm::cl::TokenizeGNUCommandLine)
                                .expandResponseFiles(words))
    return failure;

  // Clang's own table tells an option from the value of the one before, as in `-o -hc`.
  const llvm::opt::InputArgList list(words.begin(), words.end());
  command_line line;
  line.is_c_driver = llvm::sys::path::filename(arguments.front()) == "clang";
  dialect_flags dialect;
  amd_options amd;
  option_limits limits;
  c_file_marker c_files(words);
  for (unsigned next = 0; next < words.size();) {
    const unsigned first = next;
    if (*words[first] == '\0' || take_own_option(words[first], line, dialect) ||
        amd.take(words[first])) {
      ++next;
      continue;
    }
    const std::unique_ptr<llvm::opt::Arg> argument = clang::driver::getDriverOptTable().ParseOneArg(
        list, next, llvm::opt::Visibility(option::ClangOption));
    if (argument == nullptr)
      return llvm::createStringError(llvm::Twine("argument to '") + words[first] + "' is missing");
    if (take_old_option(*argument, line.warnings) || limits.take(*argument, line))
      continue;
    if (argument->getOption().matches(option::OPT_Xclang) &&
        llvm::StringRef(argument->getValue()) == "-famp") {
      dialect.has_amp = true;
      continue;
    }
    if (llvm::Error failure = note_clang_option(*argument, line))
      return failure;
    c_files.mark(*argument, line.for_clang);
    line.for_clang.insert(line.for_clang.end(), &words[first], words.begin() + next);
  }
  if (llvm::any_of(line.input_files, identifies_compiler_for_cmake))
    line.is_msvc_compatible = false;
  if (line.is_msvc_compatible)
    prefer_precompiled_include(line.for_clang);
  if (llvm::Error failure = limits.finish(line))
    return failure;
  check_old_variables(line.warnings);
  if (!line.is_cpu_only && !line.input_files.empty())
    if (llvm::Error failure = amd_plugin_settings(amd, line.warnings).moveInto(line.amd_settings))
      return failure;
  line.ocml_folder = amd.library_folder();
  line.is_amp = dialect.has_amp && !dialect.has_hc;
  return line;
}

} // namespace hcamp::driver

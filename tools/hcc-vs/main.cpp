/// \file
/// hcc-vs: builds a Visual Studio solution or project with hcc, through CMake.

#include "cmake_file.h"
#include "cmake_text.h"
#include "failure.h"

#include <llvm/Support/Program.h>
#include <llvm/Support/WithColor.h>

#include <getopt.h>

namespace hcamp::vs {
namespace {

constexpr llvm::StringLiteral help = R"(Usage: hcc-vs FILE -o DIR [options] [-- FLAG...]

Writes DIR/CMakeLists.txt for a .sln, .slnx or .vcxproj, and builds it in DIR.
Each FLAG goes to hcc.

  -o, --output DIR           Where to write and build. Nothing else is changed.
  -c, --configuration NAME   Such as Debug, or 'Debug|Win32'. The default is Release.
      --platform NAME        Whose settings to follow. The default is x64, or else Win32.
  -p, --property NAME=VALUE  The value of $(NAME). Repeatable.
  -j, --jobs N               How many files to compile at once.
      --no-build             Only write CMakeLists.txt.
)";

struct request {
  cmake_job job;
  configuration wanted;
  value_table properties;
  unsigned jobs = 0;
  bool builds = true;
};

[[noreturn]] void exit_with_usage(const llvm::Twine& fault) {
  if (!fault.isTriviallyEmpty())
    llvm::WithColor::error(llvm::errs(), "hcc-vs") << fault << '\n';
  llvm::errs() << help.split('\n').first << "\n--help lists the options.\n";
  std::exit(2);
}

request read_command_line(int count, char** words) {
  const option options[] = {{"output", required_argument, nullptr, 'o'},
                            {"configuration", required_argument, nullptr, 'c'},
                            {"platform", required_argument, nullptr, 'P'},
                            {"property", required_argument, nullptr, 'p'},
                            {"jobs", required_argument, nullptr, 'j'},
                            {"no-build", no_argument, nullptr, 'n'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
  request result;
  for (int key = 0; (key = getopt_long(count, words, "-o:c:p:j:h", options, nullptr)) != -1;) {
    const llvm::StringRef value = optarg;
    switch (key) {
    case 1:
      if (!result.job.solution.empty())
        exit_with_usage("name one solution or project");
      result.job.solution = value.str();
      break;
    case 'o':
      result.job.output = value.str();
      break;
    case 'c':
      result.wanted.name = value.split('|').first;
      if (value.contains('|'))
        result.wanted.platform = value.split('|').second;
      break;
    case 'P':
      result.wanted.platform = value;
      break;
    case 'p':
      if (!value.contains('='))
        exit_with_usage("-p takes NAME=VALUE, not '" + value + "'");
      result.properties[value.split('=').first.str()] = value.split('=').second;
      break;
    case 'j':
      if (value.getAsInteger(10, result.jobs) || result.jobs == 0)
        exit_with_usage("-j takes a positive number, not '" + value + "'");
      break;
    case 'n':
      result.builds = false;
      break;
    case 'h':
      llvm::outs() << help;
      std::exit(0);
    default:
      exit_with_usage({});
    }
  }
  if (result.job.solution.empty() || result.job.output.empty())
    exit_with_usage("name a solution or a project, and with -o a folder to build in");
  // MSBuild's users choose the configuration as properties.
  if (result.properties.contains("Configuration"))
    result.wanted.name = result.properties.text("Configuration");
  if (result.properties.contains("Platform"))
    result.wanted.platform = result.properties.text("Platform");
  result.job.flags.assign(words + optind, words + count);
  return result;
}

void require_own_folder(const cmake_job& job, const std::list<planned_project>& plan) {
  const auto refuse = [&](const llvm::Twine& reason) {
    throw bad_input("cannot build in '" + job.output.string() + "': " + reason +
                    "; name another folder with -o");
  };
  if (exists(job.output) && !is_directory(job.output))
    refuse("it is a file");
  if (!survives_cmake(job.output.string()))
    refuse("its path has a sign other than _-+.,=() and spaces, which CMake may misread");
  if (const path old = job.output / "CMakeLists.txt";
      exists(old) && !llvm::StringRef(read_text(old)).starts_with(signature))
    refuse("it has a CMakeLists.txt that hcc-vs did not write");
  std::vector<path> inputs = {job.solution};
  for (const planned_project& entry : plan) {
    inputs.push_back(entry.file);
    for (const source_group& group : entry.groups)
      llvm::append_range(inputs, group.files);
  }
  for (const path& input : inputs)
    if (weakly_canonical(input.parent_path()) == job.output)
      refuse("it holds " + input.filename().string());
}

void report_plan(const std::list<planned_project>& plan) {
  for (const planned_project& entry : plan) {
    const std::string name = entry.file.stem();
    if (entry.is_faulty)
      llvm::WithColor::error(llvm::errs(), "hcc-vs") << name << ": " << entry.obstacle << '\n';
    else if (!entry.obstacle.empty())
      llvm::errs() << "hcc-vs: skipped " << name << ": " << entry.obstacle << '\n';
    else
      for (const std::string& warning : entry.warnings)
        llvm::WithColor::warning(llvm::errs(), "hcc-vs") << name << ": " << warning << '\n';
  }
}

bool run_program(const std::vector<llvm::StringRef>& words) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(words.front());
  if (!program)
    throw bad_input("cannot find " + words.front() + "; install cmake and ninja-build");
  return llvm::sys::ExecuteAndWait(*program, words) == 0;
}

/// A project that fails does not stop the others.
bool build(const request& given) {
  const std::string folder = given.job.output;
  const std::string jobs = "-j" + std::to_string(given.jobs);
  std::vector<llvm::StringRef> ninja = {"ninja", "-C", folder, "-k0"};
  if (given.jobs != 0)
    ninja.emplace_back(jobs);
  return run_program({"cmake", "-S", folder, "-B", folder, "-GNinja", "--log-level=NOTICE"}) &&
         run_program(ninja);
}

bool run(request given) {
  cmake_job& job = given.job;
  job.solution = locate(std::filesystem::current_path(), job.solution.string());
  job.output = (weakly_canonical(absolute(job.output)) / "").parent_path();
  job.compilers =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin";
  const std::list<planned_project> plan = make_plan(job.solution, given.wanted, given.properties);
  require_own_folder(job, plan);
  report_plan(plan);
  if (llvm::none_of(plan, [](const planned_project& entry) { return entry.obstacle.empty(); }))
    throw bad_input("'" + job.solution.string() + "' has no project that can be built here");
  const auto products = write_cmake_file(plan, job);
  if (given.builds && !build(given))
    throw bad_input("the build failed; the messages above say why");
  if (given.builds)
    for (const planned_project& entry : plan)
      if (products.contains(&entry))
        llvm::outs() << "hcc-vs: built " << (job.output / products.at(&entry)).string() << '\n';
  return llvm::none_of(plan, std::mem_fn(&planned_project::is_faulty));
}

} // namespace
} // namespace hcamp::vs

int main(int argc, char** argv) {
  try {
    return hcamp::vs::run(hcamp::vs::read_command_line(argc, argv)) ? 0 : 1;
  } catch (const std::runtime_error& failure) {
    llvm::WithColor::error(llvm::errs(), "hcc-vs") << failure.what() << '\n';
    return 1;
  }
}

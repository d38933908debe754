#include "cmake_file.h"

#include "cmake_text.h"
#include "failure.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

namespace hcamp::vs {
namespace {

using word_list = std::vector<std::string>;

constexpr llvm::StringLiteral library_search = R"(
# Links each library from outside the solution that Linux has under the same name.
function(link_if_installed target)
  foreach(name IN LISTS ARGN)
    find_library(library_${name} ${name})
    if(library_${name})
      target_link_libraries(${target} PRIVATE "${library_${name}}")
    else()
      message(NOTICE "hcc-vs: warning: ${target}: no library ${name} is installed")
    endif()
  endforeach()
endfunction()
)";

/// An unchanged file keeps its date, so that nothing is built again.
void update_file(const path& file, llvm::StringRef text) {
  if (exists(file) && read_text(file) == text)
    return;
  create_directories(file.parent_path());
  if (llvm::Error failure = llvm::writeToOutput(file.string(), [&](llvm::raw_ostream& out) {
        out << text;
        return llvm::Error::success();
      }))
    throw bad_input("cannot write " + llvm::toString(std::move(failure)));
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

class cmake_writer {
public:
  cmake_writer(const std::list<planned_project>& plan, const cmake_job& job)
      : job_(job), paths_(job.solution.parent_path(), job.output) {
    const auto built = llvm::make_filter_range(
        plan, [](const planned_project& entry) { return entry.obstacle.empty(); });
    bool has_c = false;
    bool has_other_libraries = false;
    for (const planned_project& entry : built) {
      targets_[&entry] = unique_name(reduced_to(entry.output_name, "+-."));
      for (const source_group& group : entry.groups)
        has_c |= group.settings.is_c;
      has_other_libraries |= !entry.other_libraries.empty();
    }
    write_head(has_c);
    if (has_other_libraries)
      text += library_search;
    for (const planned_project& entry : plan) {
      text += "\n# " +
              on_one_line(entry.file.filename().string() + ": " +
                          (entry.obstacle.empty() ? entry.chosen.name + '|' + entry.chosen.platform
                                                  : "not built: " + entry.obstacle)) +
              '\n';
      if (entry.obstacle.empty())
        write_project(entry);
    }
  }

  std::string text;
  std::map<const planned_project*, std::string> products;

private:
  std::string unique_name(std::string name) {
    // A name must not pass for an option or a folder above.
    if (name.empty() || name.starts_with('-') || name.starts_with('.'))
      name.insert(0, "_");
    while (!names_.insert(name).second)
      name += '_';
    return name;
  }

  void command(llvm::StringRef start, const word_list& words) {
    if (words.empty())
      return;
    const std::string line = start.str() + ' ' + llvm::join(words, " ");
    text += (line.size() < 100 ? line : start.str() + "\n  " + llvm::join(words, "\n  ")) + ")\n";
  }

  word_list arguments_for(const std::vector<path>& places) {
    word_list words;
    for (const path& place : places)
      words.push_back(paths_.argument(place));
    return words;
  }

  void write_head(bool has_c) {
    text += signature.str() + " from " + on_one_line(job_.solution.filename()) +
            ". Running it again replaces this file.\ncmake_minimum_required(VERSION 3.20)\n";
    command("set(CMAKE_CXX_COMPILER", {cmake_argument((job_.compilers / "hcc").string())});
    if (has_c)
      command("set(CMAKE_C_COMPILER", {cmake_argument((job_.compilers / "clang").string())});
    command("project(solution LANGUAGES", {has_c ? "C CXX" : "CXX"});
    text += '\n';
    command("set(root", {paths_.root()});
    text += "set(CMAKE_POSITION_INDEPENDENT_CODE ON)\nset(CMAKE_BUILD_RPATH_USE_ORIGIN ON)\n"
            "add_compile_options(--msvc-compat)\nadd_link_options(--msvc-compat)\n";
  }

  void write_project(const planned_project& entry) {
    const std::string& target = targets_.at(&entry);
    const bool is_program = entry.kind == product::program;
    const bool is_static = entry.kind == product::static_library;
    const source_group& first = entry.groups.front();
    command(is_program ? "add_executable(" + target
                       : "add_library(" + target + (is_static ? " STATIC" : " SHARED"),
            arguments_for(first.files));
    write_settings(target, first);
    word_list objects;
    for (const source_group& group : llvm::drop_begin(entry.groups)) {
      const std::string part = unique_name(target + ".part" + std::to_string(objects.size() + 2));
      command("add_library(" + part + " OBJECT", arguments_for(group.files));
      write_settings(part, group);
      objects.push_back("$<TARGET_OBJECTS:" + part + '>');
    }
    // As libraries, unlike as sources, they follow the target's own objects.
    command((is_static ? "target_sources(" : "target_link_libraries(") + target + " PRIVATE",
            objects);

    std::string name = target;
    if (is_program && target != entry.output_name && survives_cmake(entry.output_name) &&
        entry.output_name.find('/') == std::string::npos) {
      name = unique_name(entry.output_name);
      command("set_target_properties(" + target + " PROPERTIES OUTPUT_NAME",
              {cmake_argument(name)});
    }
    products[&entry] = is_program ? name : "lib" + name + (is_static ? ".a" : ".so");
    if (!is_static)
      write_links(target, entry);
  }

  void write_settings(const std::string& target, const source_group& group) {
    const compile_settings& settings = group.settings;
    word_list options = settings.options;
    word_list definitions;
    std::string header;
    for (const llvm::StringRef definition : settings.definitions) {
      const auto [name, value] = definition.split('=');
      if (name == reduced_to(name, "") && survives_cmake(llvm::join(llvm::split(value, '"'), "")))
        definitions.push_back(cmake_argument(definition));
      else // The comment keeps a final backslash from joining two lines.
        header += on_one_line("#define " + name.str() + ' ' +
                              (definition.contains('=') ? value.str() : "1")) +
                  " //\n";
    }
    if (!header.empty()) {
      const path file = job_.output / "hcc-vs.files" / (target + "-definitions.h");
      update_file(file, header);
      options.push_back(paths_.argument(file, "--include="));
    }
    for (const path forced : settings.forced_headers)
      options.push_back(forced.is_absolute()
                            ? paths_.argument(forced, "--include=")
                            : cmake_argument("--include=" + reduced_to(forced.string(), " -+./")));
    word_list renamed;
    for (const path& file : group.files) {
      // A link to a file lies apart from the headers beside that file.
      if (!survives_cmake(file.filename().string()))
        options.push_back(paths_.argument(file.parent_path(), "-iquote"));
      if (file.extension() != (settings.is_c ? ".c" : ".cpp"))
        renamed.push_back(paths_.argument(file));
    }
    llvm::append_range(options, llvm::map_range(job_.flags, cmake_argument));
    command("target_compile_options(" + target + " PRIVATE", options);
    command("target_compile_definitions(" + target + " PRIVATE", definitions);
    command("target_include_directories(" + target + " PRIVATE",
            arguments_for(settings.include_folders));
    if (!renamed.empty()) {
      renamed.emplace_back(settings.is_c ? "PROPERTIES LANGUAGE C" : "PROPERTIES LANGUAGE CXX");
      command("set_source_files_properties(", renamed);
    }
  }

  void write_links(const std::string& target, const planned_project& entry) {
    word_list libraries;
    bool has_openmp = false;
    const auto note_openmp = [&](const project& part) {
      for (const source_group& group : part.groups)
        has_openmp |= llvm::is_contained(group.settings.options, "-fopenmp");
    };
    note_openmp(entry);
    for (const planned_project* library : entry.linked_projects) {
      libraries.push_back(targets_.at(library));
      note_openmp(*library);
    }
    // Microsoft's linker takes libraries in any order.
    if (libraries.size() > 1) {
      libraries.insert(libraries.begin(), "-Wl,--start-group");
      libraries.emplace_back("-Wl,--end-group");
    }
    command("target_link_libraries(" + target + " PRIVATE", libraries);
    if (entry.groups.front().settings.is_c)
      command("set_target_properties(" + target + " PROPERTIES", {"LINKER_LANGUAGE CXX"});

    word_list options;
    if (has_openmp)
      options.emplace_back("-fopenmp");
    // A DLL uses its own functions and variables, whatever other modules define.
    if (entry.kind == product::shared_library)
      options.emplace_back("-Wl,-Bsymbolic");
    llvm::append_range(options, llvm::map_range(job_.flags, cmake_argument));
    command("target_link_options(" + target + " PRIVATE", options);

    word_list others;
    for (const std::string& name : entry.other_libraries)
      others.push_back(reduced_to(name, "+-."));
    command("link_if_installed(" + target, others);
  }

  const cmake_job& job_;
  cmake_paths paths_;
  std::map<const planned_project*, std::string> targets_;
  /// It starts with CMake's own targets, files and keywords.
  std::set<std::string> names_ = {
      "all",        "clean",          "help",        "install",        "test",
      "package",    "preinstall",     "edit_cache",  "rebuild_cache",  "package_source",
      "CMakeFiles", "CMakeLists.txt", "build.ninja", "CMakeCache.txt", "hcc-vs.files",
      "debug",      "optimized",      "general",     "PRIVATE",        "PUBLIC",
      "INTERFACE"};
};

} // namespace

std::map<const planned_project*, std::string>
write_cmake_file(const std::list<planned_project>& plan, const cmake_job& job) {
  cmake_writer writer(plan, job);
  update_file(job.output / "CMakeLists.txt", writer.text);
  return std::move(writer.products);
}

} // namespace hcamp::vs

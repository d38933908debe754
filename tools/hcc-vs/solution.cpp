#include "solution.h"

#include "failure.h"
#include "properties.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace hcamp::vs {
namespace {

configuration split_configuration(llvm::StringRef text) {
  const auto [name, platform] = text.split('|');
  return {name.trim().str(), platform.trim().str()};
}

/// Chooses among texts such as `Release|x64`. Left open, Release and then x64 are the best.
std::string choose(const std::vector<std::string>& offered, const configuration& wanted,
                   const path& file) {
  // Solutions say x86 where projects say Win32.
  const auto usual = [](llvm::StringRef word) {
    return word.equals_insensitive("x86") ? "win32" : word.lower();
  };
  const auto fits = [&](const std::string& text) {
    const configuration offer = split_configuration(text);
    return (wanted.name.empty() || usual(offer.name) == usual(wanted.name)) &&
           (wanted.platform.empty() || usual(offer.platform) == usual(wanted.platform));
  };
  const auto rank = [&](const std::string& text) {
    const configuration offer = split_configuration(text);
    const std::string name = usual(offer.name);
    return std::tuple(fits(text), name == "release", name.find("release") != std::string::npos,
                      usual(offer.platform) == "x64", usual(offer.platform) == "win32");
  };
  if (offered.empty())
    return (wanted.name.empty() ? "Release" : wanted.name) + '|' +
           (wanted.platform.empty() ? "x64" : wanted.platform);
  std::string best = std::ranges::max(offered, {}, rank);
  if (!fits(best))
    throw bad_input("'" + file.string() + "' has no configuration '" + wanted.name +
                    (wanted.platform.empty() ? "" : '|' + wanted.platform) + "'; it has " +
                    llvm::join(offered, ", "));
  return best;
}

class sln_reader {
public:
  explicit sln_reader(const path& file) : file_(file) {
    const std::string text = read_text(file);
    if (!llvm::StringRef(text).ltrim().starts_with("Microsoft Visual Studio Solution File"))
      throw bad_input("'" + file.string() + "' does not start as a Visual Studio solution does");
    unsigned number = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      if (++number; !read_line(line.trim()))
        throw bad_input(file.string() + ':' + llvm::Twine(number) +
                        R"(: expected Project("TYPE") = "NAME", "PATH", "ID")");
    if (!section_.empty())
      throw bad_input("'" + file.string() + "' is cut short in the section " + section_);
  }

  std::vector<solution_entry> entries(const configuration& wanted) const {
    const std::string chosen = choose(configurations_, wanted, file_);
    std::vector<solution_entry> entries;
    for (const listed_project& project : projects_) {
      const std::string key = project.id + '.' + chosen;
      const bool is_mapped = choices_.contains(key + ".ActiveCfg");
      entries.push_back({project.file,
                         is_mapped ? split_configuration(choices_.at(key + ".ActiveCfg")) : wanted,
                         !is_mapped || choices_.contains(key + ".Build.0")});
      for (const listed_project& other : projects_)
        if (project.dependencies.contains(other.id))
          entries.back().dependencies.push_back(other.file);
    }
    return entries;
  }

private:
  struct listed_project {
    path file;
    std::string id;
    value_table dependencies = {};
  };

  bool read_line(llvm::StringRef line) {
    const auto [key, value] = line.split('=');
    if (line.starts_with("Project("))
      return read_project(line);
    if (line.starts_with("ProjectSection(") || line.starts_with("GlobalSection("))
      section_ = line.slice(line.find('(') + 1, line.find(')'));
    else if (line.starts_with("End"))
      section_.clear();
    else if (value.empty() || line.starts_with('#'))
      return true;
    else if (section_ == "SolutionConfigurationPlatforms")
      configurations_.push_back(key.trim().str());
    else if (section_ == "ProjectConfigurationPlatforms")
      choices_[key.trim().str()] = value.trim();
    else if (section_ == "ProjectDependencies" && !projects_.empty())
      projects_.back().dependencies[key.trim().str()] = value.trim();
    return true;
  }

  bool read_project(llvm::StringRef line) {
    const llvm::Regex form(R"-(^Project\("(.*)"\)[^"]*"(.*)"[^"]*"(.*)"[^"]*"(.*)"$)-");
    const llvm::StringRef folder_type = "{2150E333-8FDC-42A3-9474-1A3956D46DE8}";
    llvm::SmallVector<llvm::StringRef> parts;
    if (!form.match(line, &parts))
      return false;
    if (!parts[1].equals_insensitive(folder_type))
      projects_.push_back({locate(file_.parent_path(), parts[3]), parts[4].str()});
    return true;
  }

  path file_;
  std::string section_;
  std::vector<listed_project> projects_;
  std::vector<std::string> configurations_;
  value_table choices_; ///< By `ID.CONFIGURATION.ActiveCfg` and `ID.CONFIGURATION.Build.0`.
};

/// A project has the solution's configuration unless a rule such as `Release|*` says otherwise.
std::vector<solution_entry> read_slnx(const path& file, const configuration& wanted) {
  const xml_file solution(file, "Solution");
  const std::string name = wanted.name.empty() ? "Release" : wanted.name;
  std::vector<solution_entry> entries;
  for (const pugi::xpath_node found : solution.root().select_nodes("//Project")) {
    const pugi::xml_node project = found.node();
    solution_entry entry{locate(file.parent_path(), project.attribute("Path").value()), wanted};
    for (const pugi::xml_node rule : project) {
      const llvm::StringRef kind = rule.name();
      const llvm::StringRef value = rule.attribute("Project").value();
      const configuration scope = split_configuration(rule.attribute("Solution").as_string("*|*"));
      if ((scope.name != "*" && !llvm::StringRef(name).equals_insensitive(scope.name)) ||
          (scope.platform != "*" &&
           scope.platform != (wanted.platform.empty() ? "x64" : wanted.platform)))
        continue;
      if (kind == "BuildDependency")
        entry.dependencies.push_back(locate(file.parent_path(), value));
      else if (kind == "BuildType")
        entry.wanted.name = value;
      else if (kind == "Build")
        entry.is_built = value != "false";
    }
    entries.push_back(entry);
  }
  return entries;
}

} // namespace

std::vector<solution_entry> read_solution(const path& file, const configuration& wanted) {
  if (has_extension(file, ".sln"))
    return sln_reader(file).entries(wanted);
  if (has_extension(file, ".slnx"))
    return read_slnx(file, wanted);
  if (has_extension(file, ".vcxproj") || has_extension(file, ".vcproj"))
    return {{file, wanted}};
  throw bad_input("'" + file.string() + "' is no .sln, .slnx or .vcxproj file");
}

path solution_of(const path& project) {
  for (path folder = project.parent_path(); folder.has_relative_path();
       folder = folder.parent_path())
    for (const path& file : locate_all(folder, "*.sln"))
      if (llvm::StringRef(read_text(file)).contains_insensitive(project.filename().string() + '"'))
        return file;
  return project;
}

configuration configuration_of(const path& project, const configuration& wanted) {
  const xml_file text(project, "Project");
  std::vector<std::string> offered;
  for (const pugi::xpath_node found : text.root().select_nodes("ItemGroup/ProjectConfiguration"))
    offered.emplace_back(found.node().attribute("Include").value());
  return split_configuration(choose(offered, wanted, project));
}

} // namespace hcamp::vs

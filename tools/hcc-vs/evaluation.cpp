#include "evaluation.h"

#include "condition.h"
#include "failure.h"

#include <llvm/ADT/STLExtras.h>

#include <list>

#include <unistd.h>

namespace hcamp::vs {
namespace {

value_table starting_properties(const path& file, const value_table& given) {
  value_table properties;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto [name, value] = llvm::StringRef(*variable).split('=');
    properties[name.str()] = value;
  }
  for (const char* name :
       {"DevEnvDir", "FrameworkSdkDir", "MSBuildBinPath", "MSBuildExtensionsPath",
        "MSBuildExtensionsPath32", "MSBuildToolsPath", "UserRootDir", "VCInstallDir",
        "VCTargetsPath", "VCToolsInstallDir", "VSInstallDir", "WindowsSdkDir"})
    properties[name] = visual_studio_folder;
  const std::string folder = escaped(file.parent_path().string());
  const std::string name = escaped(file.stem().string());
  const bool is_32_bits = given.is("Platform", "Win32");
  value_table known = {{"ConfigurationName", given.at("Configuration")},
                       {"MSBuildProjectDirectory", folder},
                       {"MSBuildProjectName", name},
                       {"OS", "Windows_NT"},
                       {"PlatformArchitecture", is_32_bits ? "32" : "64"},
                       {"PlatformName", given.at("Platform")},
                       {"PlatformShortName", is_32_bits ? "x86" : given.at("Platform")},
                       {"PlatformTarget", is_32_bits ? "x86" : given.at("Platform")},
                       {"ProjectDir", folder + '/'},
                       {"ProjectName", name},
                       {"VisualStudioVersion", "15.0"}};
  value_table all = given;
  all.merge(known);
  all.merge(properties);
  return all;
}

class evaluator {
public:
  evaluator(const path& file, const value_table& given)
      : folder_(file.parent_path()), given_(given) {
    result.properties = starting_properties(file, given);
    import(file);
    for_each_deferred("ItemDefinitionGroup", [&](pugi::xml_node type) {
      value_table& metadata = result.definitions[type.name()];
      if (applies(type, &metadata))
        read_metadata(type, metadata);
    });
    for_each_deferred("ItemGroup", [&](pugi::xml_node entry) { read_item(entry); });
  }

  evaluated_project result;

private:
  void enter(const xml_file* source) {
    current_ = source;
    result.properties["MSBuildThisFileDirectory"] =
        escaped(source->file.parent_path().string()) + '/';
    result.properties["MSBuildThisFileName"] = escaped(source->file.stem().string());
  }

  std::string expanded(llvm::StringRef text, const value_table* metadata = nullptr) const {
    return expand(text, result.properties, metadata);
  }

  bool applies(pugi::xml_node node, const value_table* metadata = nullptr) const {
    if (node.type() != pugi::node_element)
      return false;
    const llvm::StringRef condition = node.attribute("Condition").value();
    const bool imports = llvm::StringRef(node.name()).starts_with("Import");
    try {
      return holds(condition, imports ? current_->file.parent_path() : folder_, result.properties,
                   metadata);
    } catch (const bad_input& fault) {
      throw bad_input(current_->place_of(node) + ": in the condition \"" + condition +
                      "\": " + fault.what());
    }
  }

  /// Each file is read once, which also ends a circle of imports.
  void import(const path& file) {
    if (file.empty() || llvm::any_of(files_, [&](const xml_file& old) { return old.file == file; }))
      return;
    const xml_file* const importer = current_;
    enter(&files_.emplace_back(file, "Project"));
    read_children(current_->root());
    if (importer != nullptr)
      enter(importer);
  }

  void read_children(pugi::xml_node parent) {
    for (const pugi::xml_node node : parent) {
      const llvm::StringRef kind = node.name();
      if (kind == "ItemDefinitionGroup" || kind == "ItemGroup")
        deferred_.emplace_back(current_, node);
      else if (kind == "Choose")
        read_children(node.find_child([&](pugi::xml_node choice) { return applies(choice); }));
      else if (kind == "ImportGroup" && applies(node))
        read_children(node);
      else if (kind == "Import" && applies(node))
        read_import(node);
      else if (kind == "PropertyGroup" && applies(node))
        for (const pugi::xml_node property : node)
          if (applies(property) && !given_.contains(property.name()))
            result.properties[property.name()] = expanded(property.text().get());
    }
  }

  void read_import(pugi::xml_node node) {
    const llvm::StringRef written = node.attribute("Project").value();
    const std::string name = expanded(written);
    const llvm::StringRef last_part = llvm::StringRef(name).substr(name.find_last_of("\\/") + 1);
    if (llvm::StringRef(name).starts_with(visual_studio_folder) ||
        written.starts_with_insensitive("$(VCTargetsPath"))
      return import_built_in(last_part);
    for (const path& file : files_named(current_->file.parent_path(), name)) {
      if (!is_regular_file(file))
        throw bad_input(current_->place_of(node) + ": the imported file '" + written +
                        "' is missing");
      import(file);
    }
  }

  /// What Microsoft's own sheets do that a project can notice.
  void import_built_in(llvm::StringRef name) {
    value_table& properties = result.properties;
    if (name.equals_insensitive("Microsoft.Cpp.Default.props")) {
      import(locate_above(folder_, "Directory.Build.props"));
    } else if (name.equals_insensitive("Microsoft.Cpp.props")) {
      properties.try_emplace("TargetName", properties["ProjectName"]);
      properties.try_emplace("IntDir", expanded("$(Platform)/$(Configuration)/"));
      properties.try_emplace("OutDir", expanded("$(SolutionDir)$(Platform)/$(Configuration)/"));
      properties.try_emplace("PlatformToolsetVersion",
                             llvm::StringRef(properties["PlatformToolset"]).substr(1, 3));
    } else if (name.equals_insensitive("Microsoft.Cpp.targets")) {
      import(locate_above(folder_, "Directory.Build.targets"));
    }
  }

  static std::vector<path> files_named(const path& folder, llvm::StringRef list) {
    std::vector<path> files;
    for (const llvm::StringRef entry : entries_of(list))
      if (entry.find_first_of("*?") != llvm::StringRef::npos)
        llvm::append_range(files, locate_all(folder, plain(entry)));
      else
        files.push_back(locate(folder, plain(entry)));
    return files;
  }

  /// An attribute's files, where `@(Type)` stands for those of a type.
  std::vector<path> files_in(pugi::xml_node node, const char* attribute) {
    const std::string list = expanded(node.attribute(attribute).value());
    std::vector<path> files;
    for (llvm::StringRef entry : entries_of(list))
      if (entry.consume_front("@("))
        for (const item& known : result.items[entry.rtrim(')').str()])
          files.push_back(known.file);
      else
        llvm::append_range(files, files_named(folder_, entry));
    return files;
  }

  void for_each_deferred(llvm::StringRef kind, llvm::function_ref<void(pugi::xml_node)> read) {
    for (const auto& [source, group] : deferred_) {
      enter(source);
      if (group.name() == kind && applies(group))
        llvm::for_each(group.children(), read);
    }
  }

  void read_metadata(pugi::xml_node node, value_table& metadata) const {
    for (const pugi::xml_attribute attribute : node.attributes())
      metadata[attribute.name()] = expanded(attribute.value(), &metadata);
    for (const pugi::xml_node entry : node)
      if (applies(entry, &metadata))
        metadata[entry.name()] = expanded(entry.text().get(), &metadata);
  }

  void read_item(pugi::xml_node node) {
    if (!applies(node))
      return;
    std::vector<item>& items = result.items[node.name()];
    const std::vector<path> excluded = files_in(node, "Exclude");
    for (const path& file : files_in(node, "Include"))
      if (!llvm::is_contained(excluded, file))
        read_metadata(node,
                      items.emplace_back(item{file, result.definitions[node.name()]}).metadata);
    for (const path& file : files_in(node, "Remove"))
      std::erase_if(items, [&](const item& known) { return known.file == file; });
    for (const path& file : files_in(node, "Update"))
      for (item& known : items)
        if (known.file == file)
          read_metadata(node, known.metadata);
  }

  path folder_;
  const value_table& given_;
  std::list<xml_file> files_;
  const xml_file* current_ = nullptr;
  std::vector<std::pair<const xml_file*, pugi::xml_node>> deferred_;
};

} // namespace

evaluated_project evaluate(const path& file, const value_table& given) {
  return evaluator(file, given).result;
}

} // namespace hcamp::vs

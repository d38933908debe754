#include "project.h"

#include "failure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace hcamp::vs {
namespace {

std::string stem_of(llvm::StringRef written) {
  llvm::StringRef name = written.trim('"');
  name = name.substr(name.find_last_of("\\/") + 1);
  for (const llvm::StringRef extension : {".lib", ".dll", ".exe"})
    name.consume_back_insensitive(extension);
  return name.str();
}

bool is_windows_library(llvm::StringRef name) {
  return llvm::Regex("^([a-z]+32|winspool|winmm|uuid|shlwapi|psapi|version|d3d.*|dx.*)$",
                     llvm::Regex::IgnoreCase)
      .match(name);
}

bool is_excluded(const item& source) { return source.metadata.is("ExcludedFromBuild", "true"); }

void require_console_project(evaluated_project& evaluated, product kind) {
  const value_table& properties = evaluated.properties;
  const auto is_on = [&](const char* name) {
    return !properties.text(name).empty() && !properties.is(name, "false");
  };
  if (properties.is("ConfigurationType", "Makefile"))
    throw unsupported("it is built by commands, which hcc-vs does not run");
  if (properties.is("ConfigurationType", "Driver"))
    throw unsupported("it is a Windows driver");
  if (is_on("UseOfMfc"))
    throw unsupported("it uses MFC, which needs Windows");
  if (is_on("CLRSupport"))
    throw unsupported("it uses C++/CLI, which needs .NET on Windows");
  if (is_on("AppContainerApplication") || is_on("WindowsAppContainer"))
    throw unsupported("it is for the Windows Store");
  if (!llvm::all_of(evaluated.items["CudaCompile"], is_excluded))
    throw unsupported("it has CUDA sources, which hcc does not compile");
  if (!llvm::all_of(evaluated.items["MASM"], is_excluded))
    throw unsupported("it has sources for Microsoft's assembler");
  if (kind == product::program && evaluated.definitions["Link"].is("SubSystem", "Windows") &&
      !llvm::StringRef(evaluated.definitions["Link"].text("EntryPointSymbol")).contains("main"))
    throw unsupported("it opens a window, and only console programs work here");
}

void read_sources(project& result, evaluated_project& evaluated) {
  std::set<path> seen;
  for (const item& source : evaluated.items["ClCompile"]) {
    if (is_excluded(source) || !seen.insert(source.file).second)
      continue;
    if (!is_regular_file(source.file))
      throw bad_input("the source '" + source.file.string() + "' is missing");
    const compile_settings settings = settings_of(source, evaluated, result.warnings);
    const auto group = std::ranges::find(result.groups, settings, &source_group::settings);
    if (group == result.groups.end())
      result.groups.push_back({settings, {source.file}});
    else
      group->files.push_back(source.file);
  }
}

/// Visual C++ took any intrinsic, whatever the project's instruction set.
void allow_intrinsics(project& result, evaluated_project& evaluated) {
  const std::pair<const char*, const char*> needs[] = {
      {"_mm_", "-msse4.2"}, {"_mm256_", "-mavx2"}, {"_fmadd_p", "-mfma"}};
  std::string code;
  for (const char* type : {"ClCompile", "ClInclude"})
    for (const item& source : evaluated.items[type])
      if (!is_excluded(source) && is_regular_file(source.file))
        code += read_text(source.file);
  for (const auto& [word, option] : needs)
    if (code.find(word) != std::string::npos)
      for (source_group& group : result.groups)
        group.settings.options.emplace_back(option);
}

/// Files start in the order of the link, and DllMain may use the static objects of all.
void put_entry_point_last(std::vector<source_group>& groups) {
  for (source_group& group : groups) {
    const auto entry = llvm::find_if(group.files, [](const path& file) {
      return read_text(file).find("DllMain") != std::string::npos;
    });
    if (entry != group.files.end()) {
      std::rotate(entry, entry + 1, group.files.end());
      return std::swap(group, groups.back());
    }
  }
}

void read_links(project& result, evaluated_project& evaluated) {
  for (const item& reference : evaluated.items["ProjectReference"])
    if (!reference.metadata.is("LinkLibraryDependencies", "false"))
      result.references.push_back(reference.file);
  for (const char* tool : {"Link", "Lib"})
    for (const std::string& entry : evaluated.definitions[tool].list("AdditionalDependencies"))
      if (!is_windows_library(stem_of(entry)))
        result.libraries.push_back(stem_of(entry));
}

void warn_of_commands(project& result, evaluated_project& evaluated) {
  for (const char* step : {"PreBuildEvent", "PreLinkEvent", "PostBuildEvent", "CustomBuildStep"})
    if (!evaluated.definitions[step]["Command"].empty())
      result.warnings.insert(std::string("its ") + step + " is not run");
  for (const item& input : evaluated.items["CustomBuild"])
    if (!is_excluded(input))
      result.warnings.insert("the command for '" + input.file.filename().string() + "' is not run");
}

} // namespace

void read_project(project& result, const configuration& wanted, value_table given) {
  if (has_extension(result.file, ".vcproj"))
    throw unsupported("it is from Visual Studio 2008 or before; let a later one convert it");
  if (!has_extension(result.file, ".vcxproj"))
    throw unsupported("it is not a Visual C++ project");
  // Until it is known, those that refer to it must assume that they need it.
  result.kind = product::static_library;
  result.chosen = configuration_of(result.file, wanted);
  given["Configuration"] = escaped(result.chosen.name);
  given["Platform"] = escaped(result.chosen.platform);
  evaluated_project evaluated = evaluate(result.file, given);
  const value_table& properties = evaluated.properties;
  if (properties.is("ConfigurationType", "DynamicLibrary"))
    result.kind = product::shared_library;
  else if (!properties.is("ConfigurationType", "StaticLibrary"))
    result.kind = product::program;

  const bool is_static = result.kind == product::static_library;
  const value_table& linker = evaluated.definitions[is_static ? "Lib" : "Link"];
  for (const std::string& name : {stem_of(linker.text("OutputFile")), properties.text("TargetName"),
                                  properties.text("ProjectName")})
    if (result.output_name.empty())
      result.output_name = name;
  result.library_names = {result.output_name, stem_of(linker.text("ImportLibrary"))};

  require_console_project(evaluated, result.kind);
  if (!properties.is("ConfigurationType", "Utility"))
    read_sources(result, evaluated);
  allow_intrinsics(result, evaluated);
  if (result.kind == product::shared_library)
    put_entry_point_last(result.groups);
  read_links(result, evaluated);
  warn_of_commands(result, evaluated);
}

} // namespace hcamp::vs

#include "compile_settings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace hcamp::vs {
namespace {

struct translation {
  const char* setting;
  const char* value;
  const char* flag; ///< The same in `AdditionalOptions`.
  const char* option;
};

constexpr translation translations[] = {
    {"OpenMPSupport", "true", "openmp", "-fopenmp"},
    {"FloatingPointModel", "Strict", "fp:strict", "-ffp-contract=off"},
    {"DefaultCharIsUnsigned", "true", "J", "-funsigned-char"},
    {"EnableEnhancedInstructionSet", "AdvancedVectorExtensions", "arch:AVX", "-mavx"},
    {"EnableEnhancedInstructionSet", "AdvancedVectorExtensions2", "arch:AVX2", "-march=x86-64-v3"},
    {"EnableEnhancedInstructionSet", "AdvancedVectorExtensions512", "arch:AVX512",
     "-march=x86-64-v4"},
    {"LanguageStandard", "stdcpp17", "std:c++17", "-std=c++17"},
    {"LanguageStandard", "stdcpp20", "std:c++20", "-std=c++20"},
    {"LanguageStandard", "stdcpp23", "std:c++23preview", "-std=c++23"},
    {"LanguageStandard", "stdcpplatest", "std:c++latest", "-std=c++23"}};

constexpr std::pair<const char*, const char*> list_flags[] = {
    {"D", "PreprocessorDefinitions"},
    {"U", "UndefinePreprocessorDefinitions"},
    {"I", "AdditionalIncludeDirectories"},
    {"FI", "ForcedIncludeFiles"}};

/// The settings, with the flags of `AdditionalOptions` turned into the settings that they equal.
value_table with_additional_options(value_table settings) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeWindowsCommandLine(settings.text("AdditionalOptions"), saver, words);
  for (std::size_t at = 0; at < words.size(); ++at) {
    llvm::StringRef word = words[at];
    if (!word.consume_front("/") && !word.consume_front("-"))
      continue;
    for (const translation& known : translations)
      if (word == known.flag)
        settings[known.setting] = known.value;
    for (const auto& [flag, list] : list_flags)
      if (word.starts_with(flag)) {
        const bool is_apart = word == flag && at + 1 < words.size();
        settings[list] += ';' + escaped(is_apart ? words[++at] : word.substr(std::strlen(flag)));
      }
  }
  return settings;
}

std::vector<std::string> options_for(const value_table& settings, bool is_c, bool is_debug) {
  // C gets what Visual C++ only warned of. C++14 was its default.
  std::vector<std::string> options =
      is_c ? std::vector<std::string>{"-fcommon", "-Wno-error=implicit-function-declaration",
                                      "-Wno-error=implicit-int", "-Wno-error=int-conversion",
                                      "-Wno-error=incompatible-function-pointer-types"}
           : std::vector<std::string>{"-std=c++amp"};
  for (const translation& known : translations)
    if (settings.is(known.setting, known.value) &&
        !(is_c && llvm::StringRef(known.option).starts_with("-std=")))
      options.emplace_back(known.option);
  if (!is_c && !options.back().starts_with("-std=c++1") && !options.back().starts_with("-std=c++2"))
    options.emplace_back("-std=c++14");
  // -O0 would make kernels scalar too.
  const bool optimises =
      settings.text("Optimization").empty() ? !is_debug : !settings.is("Optimization", "Disabled");
  options.emplace_back(optimises ? "-O2" : "-g");
  return options;
}

std::vector<std::string> definitions_for(const value_table& settings,
                                         const value_table& properties) {
  std::vector<std::string> definitions;
  const auto add = [&](const std::string& definition) {
    if (!llvm::is_contained(definitions, definition))
      definitions.push_back(definition);
  };
  for (const std::string& written : settings.list("PreprocessorDefinitions"))
    add(llvm::join(llvm::split(written, "\\\""), "\""));
  if (properties.is("CharacterSet", "Unicode")) {
    add("UNICODE");
    add("_UNICODE");
  } else if (properties.is("CharacterSet", "MultiByte")) {
    add("_MBCS");
  }
  if (properties.is("ConfigurationType", "DynamicLibrary"))
    add("_WINDLL");
  const std::string runtime = settings.text("RuntimeLibrary");
  if (runtime.empty() ? properties.is("UseDebugLibraries", "true")
                      : llvm::StringRef(runtime).contains_insensitive("Debug"))
    add("_DEBUG");
  for (const std::string& name : settings.list("UndefinePreprocessorDefinitions"))
    std::erase_if(definitions, [&](llvm::StringRef old) { return old.split('=').first == name; });
  return definitions;
}

std::string without_quotes(llvm::StringRef written) {
  return llvm::join(llvm::split(written, '"'), "");
}

/// The file that an `#include "name"` in `source` reaches, or an empty path.
path find_header(const std::string& name, const path& source, std::vector<path> folders,
                 const path& project_folder) {
  folders.insert(folders.begin(), source.parent_path());
  folders.push_back(project_folder);
  for (const path& folder : folders)
    if (path file = locate(folder, name); is_regular_file(file))
      return file;
  return {};
}

} // namespace

compile_settings settings_of(const item& source, const evaluated_project& project,
                             std::set<std::string>& warnings) {
  const value_table settings = with_additional_options(source.metadata);
  const value_table& properties = project.properties;
  const path folder = properties.text("MSBuildProjectDirectory");
  compile_settings result;
  result.is_c = settings.is("CompileAs", "CompileAsC") ||
                (has_extension(source.file, ".c") && !settings.is("CompileAs", "CompileAsCpp"));
  result.options = options_for(settings, result.is_c, properties.is("UseDebugLibraries", "true"));
  result.definitions = definitions_for(settings, properties);
  if (const std::string packing = settings.text("StructMemberAlignment");
      llvm::is_contained({"1Byte", "2Bytes", "4Bytes"}, packing))
    warnings.insert("the struct member alignment " + packing +
                    " is ignored, since it would break the C++ library; use #pragma pack");

  const auto add_folder = [&](const path& place) {
    if (!llvm::is_contained(result.include_folders, place))
      result.include_folders.push_back(place);
  };
  for (const auto& list : {settings.list("AdditionalIncludeDirectories"),
                           properties.list("IncludePath"), properties.list("ExternalIncludePath")})
    for (const std::string& written : list)
      if (const path place = locate(folder, without_quotes(written)); is_directory(place))
        add_folder(place);
      else if (!llvm::StringRef(written).contains(visual_studio_folder))
        warnings.insert("the include folder '" + written + "' does not exist");

  for (const std::string& written : settings.list("ForcedIncludeFiles")) {
    const std::string name = without_quotes(written);
    const path file = find_header(name, source.file, result.include_folders, folder);
    result.forced_headers.push_back(file.empty() ? name : file.string());
  }

  // A file that uses a precompiled header gets it from whichever file creates it.
  if (settings.is("PrecompiledHeader", "Use") || settings.is("PrecompiledHeader", "Create")) {
    std::string name = without_quotes(settings.text("PrecompiledHeaderFile"));
    name = name.empty() ? "stdafx.h" : name;
    const std::vector<item>& sources = project.items.at("ClCompile");
    const auto creator = llvm::find_if(sources, [](const item& other) {
      return other.metadata.is("PrecompiledHeader", "Create");
    });
    const path file = find_header(name, (creator != sources.end() ? *creator : source).file,
                                  result.include_folders, folder);
    if (!file.empty()) {
      result.definitions.push_back("HCAMP_PRECOMPILED_HEADER=\"" + file.filename().string() + '"');
      if (!llvm::is_contained(result.forced_headers, file.string()))
        result.forced_headers.push_back(file);
    }
  }
  return result;
}

} // namespace hcamp::vs

#include "frontend/ast/source_paths.h"

#include <clang/Basic/CodeGenOptions.h>
#include <clang/Basic/LangOptions.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hcamp::compiler {
namespace {

using path_renamer = llvm::function_ref<std::string(llvm::StringRef)>;

llvm::SetVector<llvm::DIFile*> files_in_line_tables(const llvm::Module& module) {
  llvm::DebugInfoFinder found;
  found.processModule(module);
  llvm::SetVector<llvm::DIFile*> files;
  const auto add = [&](const auto& scopes) {
    for (const llvm::DIScope* scope : scopes)
      files.insert(scope->getFile());
  };
  add(found.compile_units());
  add(found.subprograms());
  add(found.scopes());
  add(found.types());
  for (const llvm::DIGlobalVariableExpression* global : found.global_variables())
    files.insert(global->getVariable()->getFile());
  files.remove(nullptr);
  return files;
}

void rename_in_line_tables(llvm::Module& module, path_renamer renamed,
                           llvm::StringRef new_working_folder) {
  if (module.debug_compile_units().empty())
    return;
  const llvm::StringRef working_folder = module.debug_compile_units_begin()->getDirectory();
  for (llvm::DIFile* file : files_in_line_tables(module)) {
    // Clang splits off what an absolute path shares with the working directory.
    const bool is_as_given = file->getDirectory() == working_folder;
    llvm::SmallString<128> path(is_as_given ? "" : file->getDirectory());
    llvm::sys::path::append(path, file->getFilename());
    file->replaceOperandWith(0, llvm::MDString::get(module.getContext(), renamed(path)));
    file->replaceOperandWith(1, is_as_given && !new_working_folder.empty()
                                    ? llvm::MDString::get(module.getContext(), new_working_folder)
                                    : nullptr);
  }
}

void rename_in_annotations(llvm::Module& module, path_renamer renamed) {
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    const auto* const text = global.getSection() == "llvm.metadata"
                                 ? llvm::dyn_cast<llvm::ConstantDataArray>(global.getInitializer())
                                 : nullptr;
    if (text == nullptr || !text->isCString() || !text->getAsCString().starts_with('/'))
      continue;
    llvm::Constant* const name =
        llvm::ConstantDataArray::getString(module.getContext(), renamed(text->getAsCString()));
    auto* const replacement = new llvm::GlobalVariable(module, name->getType(), /*isConstant=*/true,
                                                       global.getLinkage(), name, "", &global);
    replacement->copyAttributesFrom(&global);
    global.replaceAllUsesWith(replacement);
    global.eraseFromParent();
  }
}

} // namespace

std::string mapped_path(llvm::StringRef path, const clang::LangOptions& language) {
  llvm::SmallString<128> mapped = path;
  language.remapPathPrefix(mapped);
  return std::string(mapped);
}

std::string short_path(llvm::StringRef path, const clang::LangOptions& language) {
  namespace paths = llvm::sys::path;
  if (std::string mapped = mapped_path(path, language); mapped != path || paths::is_relative(path))
    return mapped;
  llvm::SmallString<128> rest = path;
  paths::remove_dots(rest, /*remove_dot_dot=*/true);
  llvm::SmallString<128> working_folder;
  if (llvm::sys::fs::current_path(working_folder))
    working_folder.clear();
  // What lies further away is no part of the project, and its place depends on the machine.
  constexpr int most_levels_up = 2;
  llvm::StringRef shared = working_folder;
  for (int level = 0; level <= most_levels_up && paths::has_relative_path(shared); ++level) {
    if (paths::replace_path_prefix(rest, (shared + "/").str(), ""))
      return std::string(rest);
    shared = paths::parent_path(shared);
  }
  return paths::filename(path).str();
}

void shorten_paths(llvm::Module& module, const clang::LangOptions& language) {
  const auto shortened = [&](llvm::StringRef path) { return short_path(path, language); };
  rename_in_line_tables(module, shortened, "");
  rename_in_annotations(module, shortened);
}

void map_debug_paths(llvm::Module& module, const clang::CodeGenOptions& host) {
  const auto mapped = [&](llvm::StringRef path) {
    llvm::SmallString<128> result = path;
    // The last option that fits wins.
    for (const auto& [from, to] : llvm::reverse(host.DebugPrefixMap))
      if (llvm::sys::path::replace_path_prefix(result, from, to))
        break;
    return std::string(result);
  };
  rename_in_line_tables(module, mapped, mapped(host.DebugCompilationDir));
  rename_in_annotations(module, mapped);
}

} // namespace hcamp::compiler

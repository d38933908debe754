#include "ir/users_code.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace hcamp::compiler {

std::string whole_path(const llvm::DIScope& scope) {
  llvm::SmallString<128> path;
  if (!llvm::sys::path::is_absolute(scope.getFilename()))
    path = scope.getDirectory();
  llvm::sys::path::append(path, scope.getFilename());
  return std::string(path);
}

users_code::users_code(const llvm::Module& module) {
  for (const llvm::Function& function : module) {
    const std::string path =
        function.getSubprogram() != nullptr ? whole_path(*function.getSubprogram()) : "";
    if (const std::size_t end = path.rfind("hcamp/core/"); end != std::string::npos) {
      library_folder_ = path.substr(0, end);
      return;
    }
  }
}

bool users_code::contains(const llvm::DIScope* scope) const {
  if (scope == nullptr)
    return false;
  const auto [known, is_new] = known_files_.try_emplace(scope->getFile());
  if (is_new) {
    const std::string path = whole_path(*scope);
    known->second = (library_folder_.empty() || !path.starts_with(library_folder_)) &&
                    path.find("/include/c++/") == std::string::npos;
  }
  return known->second;
}

const llvm::DILocation* users_code::place_of(const llvm::DILocation* place) const {
  for (const llvm::DILocation* outer = place; outer != nullptr; outer = outer->getInlinedAt())
    if (outer->getLine() != 0 && contains(outer->getScope()) &&
        !outer->getScope()->getSubprogram()->isArtificial())
      return outer;
  return place;
}

} // namespace hcamp::compiler

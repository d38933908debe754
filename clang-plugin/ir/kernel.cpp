#include "ir/kernel.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace hcamp::compiler {

const capture* kernel_interface::view_at(std::optional<std::int64_t> offset) const {
  const auto found = llvm::find_if(captures, [&](const capture& entry) {
    return entry.kind != HCAMP_CAPTURE_POINTER && entry.view_offset == offset;
  });
  return found != captures.end() ? &*found : nullptr;
}

kernel_module kernel_module::copy_of(const llvm::Function& body) {
  llvm::ValueToValueMapTy twins;
  kernel_module kernel;
  kernel.module = llvm::CloneModule(*body.getParent(), twins, [&](const llvm::GlobalValue* global) {
    return global == &body || !llvm::isa<llvm::Function>(global);
  });
  kernel.body = llvm::cast<llvm::Function>(twins[&body]);
  return kernel;
}

std::optional<kernel_interface> kernel_interface::for_whole_tiles() const {
  if (is_in_wavefronts || std::ranges::min(tile) >= -1)
    return std::nullopt;
  kernel_interface whole = *this;
  for (int& size : whole.tile)
    size = std::abs(size);
  return whole;
}

} // namespace hcamp::compiler

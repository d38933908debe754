/// \file
/// One kind of AMD GPU, such as gfx90a.
#pragma once

#include <llvm/TargetParser/TargetParser.h>

namespace hcamp::compiler::amdgpu {

struct processor {
  explicit processor(llvm::StringRef gfx) : name(gfx), version(llvm::AMDGPU::getIsaVersion(gfx)) {}

  /// As hcamp_image holds it: the digits of the name, which are hexadecimal.
  unsigned number() const {
    unsigned digits = 0;
    name.drop_front(3).getAsInteger(16, digits);
    return digits;
  }
  bool defaults_to_32_lanes() const { return version.Major >= 10; }
  /// The others run 64 lanes as two halves, and their permutations stay within a half.
  bool permutes_64_lanes() const { return version.Major < 10 || version.Major > 11; }

  llvm::StringRef name;
  llvm::AMDGPU::IsaVersion version;
};

} // namespace hcamp::compiler::amdgpu

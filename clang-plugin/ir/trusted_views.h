/// \file
/// The views through which the library's algorithms reach their data. The library sees to it that
/// they stay in range, as does the tile memory of a kernel that has one. What a user's function
/// captures is checked as in any kernel.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace hcamp::compiler::trusted_view {

constexpr llvm::StringLiteral annotation = "hcamp.trusted";
/// Among the flags of a capture, where the runtime ignores it.
constexpr std::uint32_t flag = 1U << 31;

} // namespace hcamp::compiler::trusted_view

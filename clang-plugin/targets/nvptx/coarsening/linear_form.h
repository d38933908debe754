/// \file
/// Sees an address or an index as a constant plus multiples of other values.
///
/// Unlike scalar evolution, it trusts each sum's promise not to overflow, so a form holds only
/// where its value is put to use.
#pragma once

#include <cstdint>
#include <map>

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace hcamp::compiler::nvptx {

/// How a narrow integer is read. Where only the low 32 bits count, no overflow matters.
enum class extension : std::uint8_t { none, sign, zero, low_32_bits };

struct linear_form {
  using term_map = std::map<std::pair<const llvm::Value*, extension>, std::uint64_t>;

  linear_form(const llvm::Value& value, extension reading, const llvm::DataLayout& layout);

  term_map terms; ///< With their factors.
  std::int64_t constant = 0;
};

} // namespace hcamp::compiler::nvptx

/// \file
/// Computes, inside a kernel, whether an address lies within the memory that it was derived from.
#pragma once

#include "analysis/origins.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler::ranges {

/// Where a pointer is in its memory. A raw one is in the middle of the largest possible.
struct position {
  llvm::Value* start;
  llvm::Value* offset;
  llvm::Value* bytes;
};

struct tested_address {
  llvm::Value* is_inside;
  llvm::Value* address; ///< The one to use if so.
  /// The same if it is inside, and otherwise one that can be read. Null if none is known.
  llvm::Value* readable = nullptr;
};

/// The kernel may gain offsets of its pointers meanwhile, but must keep its blocks.
class bounds {
public:
  bounds(llvm::Function& body, const kernel_interface& interface);

  /// These two emit their code at the builder's place.
  tested_address test(llvm::IRBuilder<>& builder, llvm::Value* address, std::uint64_t bytes,
                      llvm::Align alignment);
  position locate(llvm::IRBuilder<>& builder, llvm::Value* address);
  /// How many whole units lie between a pointer and the end of its memory. Null unless the pointer
  /// is the start of a variable or a view's first element.
  llvm::Value* units_from(const llvm::Value* start, std::uint64_t unit);
  /// For when all tests have been made.
  void merge_repeated_bounds();

private:
  /// Of the memory's start or of its view's first element.
  struct anchor {
    llvm::Value* pointer = nullptr;
    llvm::Value* bytes_before = nullptr;
    llvm::Value* bytes_after = nullptr;
  };

  const anchor& anchor_of(unsigned number);
  position position_of(llvm::Value* pointer);
  position position_of_source(llvm::Value* pointer);
  position by_value(llvm::Instruction& pointer);
  std::optional<tested_address> test_index(llvm::IRBuilder<>& builder, llvm::Value* address,
                                           std::uint64_t bytes, llvm::Align alignment);
  llvm::Value* argument(llvm::Type* type, std::uint64_t offset);

  llvm::Function& body_;
  const kernel_interface& interface_;
  const origins origins_;
  llvm::IRBuilder<> at_start_;
  std::vector<anchor> anchors_;
  llvm::DenseMap<llvm::Value*, position> positions_;
};

} // namespace hcamp::compiler::ranges

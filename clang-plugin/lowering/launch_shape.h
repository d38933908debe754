/// \file
/// Computes, inside a kernel, the shape of its launch and the thread's place in it.
///
/// Expects: a kernel that reads its argument block.
#pragma once

#include "ir/kernel.h"

#include <llvm/IR/IRBuilder.h>

namespace hcamp::compiler {

/// All values are computed at the start of the kernel.
class launch_shape : public llvm::IRBuilder<> {
public:
  launch_shape(llvm::Function& body, const kernel_interface& interface);

  llvm::Value* thread(unsigned axis);
  llvm::Value* tile(unsigned axis);
  llvm::Value* extent(unsigned axis);
  /// 0 if the launch is untiled.
  llvm::Value* tile_size(unsigned axis);
  llvm::Value* dynamic_tile_bytes();
  /// The threads of this tile, which may be cut short, or those of an untiled launch.
  llvm::Value* threads(unsigned axis);
  /// The thread's place among them, in row-major order.
  llvm::Value* flat_thread();
  /// The reverse of that.
  std::array<llvm::Value*, HCAMP_AXES> position_of(llvm::Value* flat);
  llvm::Value* thread_count();
  llvm::Value* grid_word(std::size_t offset);

private:
  llvm::Value* position(llvm::StringRef name, unsigned axis);

  llvm::Function& body_;
  const kernel_interface& interface_;
};

bool is_grid_word(const llvm::Value& value, std::size_t offset, const kernel_interface& interface);
/// Whether the value is launch_shape::threads of a tile whose size is given at run time.
bool is_tile_length(llvm::Value& value, unsigned axis, const kernel_interface& interface);

/// Replaces the primitives that ask for these values, and drops an untiled launch's barriers.
void lower_launch_queries(kernel_module& kernel, const kernel_interface& interface);

/// Gives the tile the constant sizes of `whole`, and takes it not to be cut short.
void assume_whole_tiles(kernel_module& kernel, const kernel_interface& whole);

} // namespace hcamp::compiler

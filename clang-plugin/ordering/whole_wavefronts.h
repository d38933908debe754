/// \file
/// For a target that runs all 64 lanes of a wavefront at once, in the order of control_flow. Its
/// exchanges need no tile memory, and its steps need not stop the tile.
#pragma once

#include "lowering/launch_shape.h"

namespace hcamp::compiler {

/// How many of a wavefront's lanes lie in one row of a tile, if it is a box of whole rows or a
/// piece of one. A tile whose size is not written in the program is expected to have long rows.
std::optional<unsigned> lanes_in_tile_row(const kernel_interface& interface);

/// Whether an arranged kernel has exchanges or steps, and is right and better off without pauses
/// for them.
bool suits_whole_wavefronts(const kernel_module& kernel, const kernel_interface& interface);

/// Turns each step into primitive::step, which is no barrier.
void keep_steps_in_wavefronts(llvm::Module& module);

/// Whether the function is right only if whole wavefronts run it.
bool needs_whole_wavefronts(const llvm::Function& function);

/// Whether the full wavefronts of this tile lie as lanes_in_tile_row expects.
llvm::Value* has_orderly_wavefronts(launch_shape& shape, const kernel_interface& interface);

/// Makes that plain in a function that reads the argument block, and runs only if it is so.
void assume_orderly_wavefronts(llvm::Function& code, const kernel_interface& interface);

/// The parameters have held a thread's position in its tile. They come to hold its column and row
/// within a wavefront of `rows` rows, and the number of that.
void place_in_wavefront(std::array<llvm::Argument*, HCAMP_AXES> position, unsigned rows,
                        const kernel_interface& interface);

/// Tells LLVM that it lies from 0 to just below `end`.
void limit_parameter(llvm::Argument& parameter, unsigned end);

/// `lane` is below `lanes`, a power of 2. Where it is added to a multiple of that, takes it out of
/// quotients and leaves nothing else in remainders. So `index / 64` is plainly one for all lanes.
void separate_lane(llvm::Argument& lane, unsigned lanes);

} // namespace hcamp::compiler

/// \file
/// Brings all the lanes of a wavefront to each exchange, step and barrier.
///
/// Where lanes part before one, they all walk past every block of that region in order, and each
/// runs those that it is due for. A loop repeats as long as any lane wants it to. A lane that is
/// not due at an exchange takes part as an inactive one.
///
/// Expects: a normalised body whose position along x is the lane.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace hcamp::compiler::nvptx {

/// Gives whether it changed anything. Values then lie in local variables.
bool converge_at_meetings(llvm::Function& body);

} // namespace hcamp::compiler::nvptx

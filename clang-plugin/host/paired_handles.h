/// \file
/// A projection, a section or a copy of a view counts itself in its buffer, with two atomic
/// operations. This pass drops both where only quiet code lies between them, since nothing can
/// then end the view that it was made from. Only around the rare calls that may throw is the handle
/// still counted.
#pragma once

#include "host/quiet_code.h"

namespace hcamp::compiler::host {

void drop_paired_handles(llvm::Function& function, quiet_code& quiet);

} // namespace hcamp::compiler::host

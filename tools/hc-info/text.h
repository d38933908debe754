/// \file
/// The report as people read it.
#pragma once

#include <llvm/Support/JSON.h>

namespace hcamp::info {

void print_as_text(const llvm::json::Object& report, llvm::raw_ostream& out);

} // namespace hcamp::info

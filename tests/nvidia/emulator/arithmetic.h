/// \file
/// The instructions whose result depends on their operands alone.
#pragma once

#include "program.h"

#include <array>

namespace ptx {

using sources = std::array<word, 4>;

word compute(const instruction& step, const sources& from, bool& carry);

/// What an atomic instruction leaves in memory.
word updated(const instruction& step, word old, word value, word replacement);

} // namespace ptx

/// \file
/// Steers PTX clear of what NVIDIA's compiler gets wrong. It happens as a kernel is loaded, so that
/// programs need not be rebuilt.
#pragma once

#include <string>

namespace hcamp::detail::cuda {

/// When the compiler of driver 580 unrolls a loop that counts down to `-n`, it takes the bound
/// for `n`. It does not see through a complement and a sum.
std::string without_negations(std::string_view ptx);

} // namespace hcamp::detail::cuda

/// \file
/// What a test of the C++ AMP dialect starts from.
#pragma once

#include "support/accelerator_set.h"
#include "support/checks.h"

#include <amp.h>

template <>
struct boost::test_tools::tt_detail::print_log_value<concurrency::accelerator>
    : support::path_printer {};

namespace amp_test {

using namespace support;

/// Every accelerator that runs kernels.
inline delayed_accelerator_set<concurrency::accelerator> kernel_accelerators() { return {}; }

} // namespace amp_test

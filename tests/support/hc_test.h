/// \file
/// What a test of the hc dialect starts from.
#pragma once

#include "support/accelerator_set.h"
#include "support/checks.h"

#include <hc.hpp>

template <>
struct boost::test_tools::tt_detail::print_log_value<hc::accelerator> : support::path_printer {};

namespace hc_test {

using namespace support;

/// Every accelerator that runs kernels.
inline delayed_accelerator_set<hc::accelerator> kernel_accelerators() { return {}; }

} // namespace hc_test

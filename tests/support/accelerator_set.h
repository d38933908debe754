/// \file
/// The accelerators that run kernels, as a data set for BOOST_DATA_TEST_CASE.
#pragma once

#include "support/boost_test.h"
#include "support/tour.h"

#include <boost/test/data/monomorphic/collection.hpp>
#include <boost/test/data/monomorphic/delayed.hpp>
#include <boost/test/data/test_case.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace support {

template <class Accelerator>
class accelerator_set
    : public boost::unit_test::data::monomorphic::collection<std::vector<Accelerator>> {
public:
  accelerator_set() : accelerator_set::collection(all_that_run_kernels<Accelerator>()) {}
};

/// Delayed, so that the runtime starts after every file has registered its kernels.
template <class Accelerator>
using delayed_accelerator_set =
    boost::unit_test::data::monomorphic::delayed_dataset<accelerator_set<Accelerator>>;

/// Lets a failure name the accelerator at fault.
struct path_printer {
  template <class Accelerator> void operator()(std::ostream& out, const Accelerator& device) const {
    const std::wstring path = device.get_device_path();
    out << std::string(path.begin(), path.end());
  }
};

} // namespace support

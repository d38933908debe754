/// \file
/// A round trip of the sizes between those of `round_trip`, where neither latency nor bandwidth
/// decides alone.

#pragma once

#include "calls/runtime/round_trip.h"

namespace benchmark::medium_trip {

struct workload : round_trip::workload {
  explicit workload(scale size) : round_trip::workload(size, 1 << 17, 1 << 20, 1 << 20) {}
};

} // namespace benchmark::medium_trip

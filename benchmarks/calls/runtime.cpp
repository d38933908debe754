/// \file
/// The rows that time launches, copies, views and futures. sides/call.h says how they are built.

#include "calls/runtime/back_to_back.h"
BENCHMARK_ENLIST_CALL(back_to_back)
#include "calls/runtime/device_copy.h"
BENCHMARK_ENLIST_CALL(device_copy)
#include "calls/runtime/launch_and_wait.h"
BENCHMARK_ENLIST_CALL(launch_and_wait)
#include "calls/runtime/round_trip.h"
BENCHMARK_ENLIST_CALL(round_trip)

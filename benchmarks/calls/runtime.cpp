/// \file
/// The rows that time launches, copies, views and futures. sides/call.h says how they are built.

#include "calls/runtime/allocations.h"
BENCHMARK_ENLIST_CALL(am_alloc)
BENCHMARK_ENLIST_CALL(array_lifetime)
#include "calls/runtime/back_to_back.h"
BENCHMARK_ENLIST_CALL(back_to_back)
#include "calls/runtime/device_copy.h"
BENCHMARK_ENLIST_CALL(device_copy)
#include "calls/runtime/iterator_copy.h"
BENCHMARK_ENLIST_CALL(iterator_copy)
#include "calls/runtime/launch_and_wait.h"
BENCHMARK_ENLIST_CALL(launch_and_wait)
#include "calls/runtime/markers.h"
BENCHMARK_ENLIST_CALL(blocking_marker)
BENCHMARK_ENLIST_CALL(future_then)
BENCHMARK_ENLIST_CALL(marker_wait)
#include "calls/runtime/medium_trip.h"
BENCHMARK_ENLIST_CALL(medium_trip)
#include "calls/runtime/raw_copy.h"
BENCHMARK_ENLIST_CALL(raw_copy)
#include "calls/runtime/round_trip.h"
BENCHMARK_ENLIST_CALL(round_trip)
#include "calls/runtime/sections.h"
BENCHMARK_ENLIST_CALL(section_copy)
BENCHMARK_ENLIST_CALL(section_read)
#include "calls/runtime/solver_step.h"
BENCHMARK_ENLIST_CALL(solver_step)
#include "calls/runtime/texture_copy.h"
BENCHMARK_ENLIST_CALL(texture_copy)
#include "calls/runtime/view_cycle.h"
BENCHMARK_ENLIST_CALL(view_cycle)

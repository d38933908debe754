/// \file
/// One translation unit, since Boost.Test takes longer to compile than the tests do.

// These come first: their tests fork processes whose runtime has not started.
#include "failed_launches.cpp"
#include "host_state.cpp"
#include "processes.cpp"
#include "tracing.cpp"

#include "amp_host.cpp"
#include "coherence.cpp"
#include "failures.cpp"
#include "sources.cpp"
#include "work_in_flight.cpp"

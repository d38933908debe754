/// \file
/// One translation unit, since Boost.Test takes longer to compile than the tests do.

// These two come first: each of their tests forks a process whose runtime has not started.
#include "processes.cpp"
#include "tracing.cpp"

#include "amp_host.cpp"
#include "coherence.cpp"
#include "failures.cpp"
#include "work_in_flight.cpp"

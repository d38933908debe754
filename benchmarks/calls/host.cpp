/// \file
/// The rows in which only the host works. sides/call.h says how they are built. Their twins get no
/// -march, since hcc's code for the host has none.

#include "calls/host/indexing.h"
BENCHMARK_ENLIST_CALL(index_bytes)
BENCHMARK_ENLIST_CALL(index_matrix)
BENCHMARK_ENLIST_CALL(index_projections)
BENCHMARK_ENLIST_CALL(index_section)
#include "calls/host/ppl.h"
BENCHMARK_ENLIST_CALL(ppl_for)
BENCHMARK_ENLIST_CALL(ppl_reduce)
BENCHMARK_ENLIST_CALL(ppl_sort)
BENCHMARK_ENLIST_CALL(ppl_tasks)

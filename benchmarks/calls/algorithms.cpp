/// \file
/// The rows that time the algorithms on resident data. sides/call.h says how they are built.

#include "calls/algorithms/copy_if.h"
BENCHMARK_ENLIST_CALL(algorithm_copy_if)
#include "calls/algorithms/merge_sort.h"
BENCHMARK_ENLIST_WITH_GNU_PARALLEL(algorithm_merge_sort)
#include "calls/algorithms/reduce.h"
BENCHMARK_ENLIST_WITH_GNU_PARALLEL(algorithm_reduce)
#include "calls/algorithms/scan.h"
BENCHMARK_ENLIST_WITH_GNU_PARALLEL(algorithm_scan)
#include "calls/algorithms/sort.h"
BENCHMARK_ENLIST_WITH_GNU_PARALLEL(algorithm_sort)

/// \file
/// What a row that times calls of the library includes. hcc builds such a row once in each dialect,
/// which `dialect` names, and the row in hc gets the suffix "_hc". Both have the same twins.
///
/// A compiler that finds no `run_kernels` or `run_openmp` leaves its side out.

#pragma once

#include "sides/side.h"

#if !defined(__HCC__)
#define BENCHMARK_ENLIST_CALL(name) BENCHMARK_ENLIST_AS(name, call, #name, #name "_hc")
#elif defined(BENCHMARK_HC)
#define BENCHMARK_ENLIST_CALL(name) BENCHMARK_ENLIST_AS(name, call, #name "_hc")
#else
#define BENCHMARK_ENLIST_CALL(name) BENCHMARK_ENLIST_AS(name, call, #name)
#endif

/// \file
/// What a workload in hc includes. A translation unit holds workloads of one dialect.

#pragma once

#define BENCHMARK_HC
#include "sides/side.h"

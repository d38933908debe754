/// \file
/// Makes C++ AMP and hc plain C++, for tools that load no plugin. Nothing can be built with it.
#pragma once
#pragma clang system_header

#define __HCC__ 1
#define __HCC_CPU__ 1
#define __KALMAR_CC__ 1
#define __KALMAR_CPU__ 1

// The C library's function would make a bare index<N> ambiguous.
#define index hcamp_libc_index
#include <strings.h>
#undef index

// The attribute makes a restrict(amp) function an overload of its restrict(cpu) twin.
#define HCAMP_AMP __attribute__((enable_if(true, "")))
#define HCAMP_CPU
#define HCAMP_CPU_AMP

#define HCAMP_RESTRICT_amp_ HCAMP_AMP
#define HCAMP_RESTRICT_amp_cpu
#define HCAMP_RESTRICT_auto_
#define HCAMP_RESTRICT_cpu_
#define HCAMP_RESTRICT_cpu_amp
#define HCAMP_RESTRICT(first, second, ...) HCAMP_RESTRICT_##first##_##second
#define restrict(...) HCAMP_RESTRICT(__VA_ARGS__, , )
#define tile_static static

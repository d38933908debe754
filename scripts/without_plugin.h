/// \file
/// Lets clang-tidy parse C++ AMP and hc in Clang's own host/device mode, with no plugin.
#pragma once
#pragma clang system_header
#pragma clang diagnostic ignored "-Wunknown-attributes"

#undef __HIP__
#undef __HIPCC__
#undef __HIPSTDPAR__
#define __HCC__ 1

#define index libc_index
#include <strings.h>
#undef index

#define HCAMP_AMP __attribute__((device))
#define HCAMP_CPU __attribute__((host))
#define HCAMP_CPU_AMP __attribute__((host, device))

#define HCAMP_RESTRICT_amp HCAMP_AMP
#define HCAMP_RESTRICT_cpu HCAMP_CPU
#define HCAMP_RESTRICT_
#define HCAMP_RESTRICT(first, second, ...) HCAMP_RESTRICT_##first HCAMP_RESTRICT_##second
#define restrict(...) HCAMP_RESTRICT(__VA_ARGS__, , )
#define tile_static

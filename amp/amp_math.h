/// \file
/// Concurrency::fast_math and Concurrency::precise_math, for kernels and the host.
#pragma once
#pragma hcamp_ignore_user_macros

#define HCAMP_DIALECT Concurrency
#include <hcamp/core/math_functions.h>
#undef HCAMP_DIALECT

namespace concurrency = Concurrency;

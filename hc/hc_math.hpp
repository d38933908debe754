/// \file
/// Makes hc's precise math functions callable without a namespace.
#pragma once
#pragma hcamp_ignore_user_macros

#include "hc.hpp"

// Kernels can call C99's functions as they are. Unlike <cmath>, this header puts their overloads
// for float and for integers in the global namespace.
#include <math.h> // NOLINT(modernize-deprecated-headers)

namespace hcamp {
namespace detail {

/// The functions that C99 lacks, and those with a second result.
namespace unqualified_math {

using hc::precise_math::cospi;
using hc::precise_math::cospif;
using hc::precise_math::erfcinv;
using hc::precise_math::erfcinvf;
using hc::precise_math::erfinv;
using hc::precise_math::erfinvf;
using hc::precise_math::exp10;
using hc::precise_math::exp10f;
using hc::precise_math::lgamma;
using hc::precise_math::lgammaf;
using hc::precise_math::modf;
using hc::precise_math::modff;
using hc::precise_math::nan;
using hc::precise_math::nanf;
using hc::precise_math::rcbrt;
using hc::precise_math::rcbrtf;
using hc::precise_math::remquo;
using hc::precise_math::remquof;
using hc::precise_math::rsqrt;
using hc::precise_math::rsqrtf;
using hc::precise_math::scalb;
using hc::precise_math::scalbf;
using hc::precise_math::signbitf;
using hc::precise_math::sincos;
using hc::precise_math::sincosf;
using hc::precise_math::sinpi;
using hc::precise_math::sinpif;
using hc::precise_math::tanpi;
using hc::precise_math::tanpif;

} // namespace unqualified_math
} // namespace detail
} // namespace hcamp

using namespace hcamp::detail::unqualified_math;

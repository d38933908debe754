/// \file
/// The name that hcc gave the header of Kalmar::fast_math and Kalmar::precise_math.
#pragma once

#include "hc.hpp"

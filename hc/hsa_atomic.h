/// \file
/// The __hsail_atomic functions, under the name that hcc gave their header.
#pragma once

#include <hcamp/hc/extra_atomics.h>

/// \file
/// The __hsail_atomic functions, under the name that hcc gave their header.
#pragma once
#pragma hcamp_ignore_user_macros

#include <hcamp/hc/extra_atomics.h>

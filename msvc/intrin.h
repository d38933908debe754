/// \file
/// The processor's intrinsics. Clang's own intrin.h is for Windows alone.
#pragma once
#pragma hcamp_ignore_user_macros

#include <x86intrin.h>

// Clang has the function built in.
extern "C" void __cpuid(int registers[4], int leaf);

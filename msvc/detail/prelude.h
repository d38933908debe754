/// \file
/// What `hcc --msvc-compat` reads before each source file.
#pragma once

// From here on, includes may have the wrong letter case, and system headers see no _MSC_VER.
#pragma hcamp msvc_compat

// Visual Studio sets both for a project that uses wide text.
#if defined(UNICODE) && !defined(_UNICODE)
#define _UNICODE 1
#elif defined(_UNICODE) && !defined(UNICODE)
#define UNICODE 1
#endif

#ifdef __cplusplus

// Clang's Microsoft mode leaves this out for -std=c++NN, and libstdc++ needs one of the two.
#ifndef __GLIBCXX_TYPE_INT_N_0
#define __STRICT_ANSI__ 1
#endif

// Any standard header of Visual C++ brought these in.
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cwchar>
#include <limits>
#include <stdexcept>
#include <string>

#include "array_iterators.h"
#include "c_formatted_io.h"
#include "c_runtime.h"
#include "c_strings.h"
#include "console.h"
#include "entry_point.h"
#include "files.h"
#include "standard_library.h"

#endif

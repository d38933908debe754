/// \file
/// What `hcc --msvc-compat` reads before each source file.

// Not `#pragma once`, since the output of -frewrite-includes holds a copy of this file.
#ifndef HCAMP_MSVC_PRELUDE
#define HCAMP_MSVC_PRELUDE
#pragma hcamp_ignore_user_macros

#define LONG_MAX 2147483647
#define LONG_MIN (-2147483647 - 1)
#define ULONG_MAX 4294967295U
#define SSIZE_MAX __PTRDIFF_MAX__
#define RAND_MAX 32767
#define CLOCKS_PER_SEC 1000
#define CLK_TCK 1000
// The macros of inttypes.h would give `%ld`, which has 32 bits here.
#define __PRI64_PREFIX "j"
#define __PRIPTR_PREFIX "j"
// In C++, this takes Linux's list out of ours.
#define va_arg(list, ...) __builtin_va_arg(&*(list), __VA_ARGS__)

#include "../sal.h"

// From here on, includes may have the wrong letter case, and only a program's own code sees these
// macros as they are now. Clang, the C++ library and oneTBB would take the first four for a sign
// that they run on Windows. _FORTIFY_SOURCE makes macros of the last ones in C.
#pragma hcamp msvc_compat _MSC_VER _WIN32 _WIN64 WIN32 LONG_MAX LONG_MIN ULONG_MAX SSIZE_MAX RAND_MAX CLOCKS_PER_SEC CLK_TCK __PRI64_PREFIX __PRIPTR_PREFIX __in __out __inout va_arg printf fprintf sprintf snprintf wprintf fwprintf swprintf

// Visual Studio sets both for a project that uses wide text.
#if defined(UNICODE) && !defined(_UNICODE)
#define _UNICODE 1
#elif defined(_UNICODE) && !defined(UNICODE)
#define UNICODE 1
#endif

#ifndef __ASSEMBLER__
#include "c_library.h"

__attribute__((constructor(101))) static void __hcamp_read_input_as_text(void) {
  __hcamp_set_input_mode(1);
}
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
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cwchar>
#include <limits>
#include <stdexcept>
#include <string>
#include <typeinfo>

#include "../crtdbg.h"
#include "argument_list.h"
#include "array_iterators.h"
#include "c_formatted_io.h"
#include "c_runtime.h"
#include "c_strings.h"
#include "console.h"
#include "conversions.h"
#include "entry_point.h"
#include "files.h"
#include "long_functions.h"
#include "standard_library.h"

#endif
#endif

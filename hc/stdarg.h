/// \file
/// Under the original compiler, <stdio.h> brought in all of <stdarg.h>, and programs use va_start
/// with no more. Like Clang's header, this one may be included again.

#pragma GCC system_header

#if defined(__HCC__) && defined(__cplusplus)
#undef __need___va_list
#endif
#include_next <stdarg.h>

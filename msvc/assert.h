/// \file
/// An assert that ignores a second argument. Like the C library's, it may be included again.
#include_next <assert.h>

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) HCAMP_ASSERT_FIRST(__VA_ARGS__, )
#endif
#define HCAMP_ASSERT_FIRST(condition, ...)                                                         \
  ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))

/// \file
/// Checks for test programs, which end with `return failures;`. Include a dialect's header first.
#pragma once

#include <cstdio>

static int failures = 0;

static inline void expect_equal(long actual, long expected, const char* file, int line) {
  if (actual == expected)
    return;
  std::fprintf(stderr, "%s:%d: got %ld, expected %ld\n", file, line, actual, expected);
  failures = 1;
}

#define EXPECT(actual, expected) expect_equal(actual, expected, __FILE__, __LINE__)

/// \file
/// The entry point of the library's tests. Boost.Test supplies it.
#define BOOST_TEST_MODULE library
#include "support/boost_test.h"

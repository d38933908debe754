/// \file
/// Standard headers that programs use without including, because the original compilers' amp.h and
/// hc.hpp brought them in.
#pragma once

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <memory>
#include <string>
#include <vector>

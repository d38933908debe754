/// \file
/// The assertions of Microsoft's debug library, which are on if _DEBUG is defined.
#pragma once

#include <assert.h>

#ifdef _DEBUG
#define _ASSERT(condition) assert(condition)
#else
#define _ASSERT(condition) ((void)0)
#endif
#define _ASSERTE(condition) _ASSERT(condition)

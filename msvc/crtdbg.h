/// \file
/// Microsoft's debug library. Its assertions are on if _DEBUG is defined. Its heap is always as in
/// a release build, which checks nothing.
#pragma once

#ifdef _DEBUG
#include <assert.h>
#define _ASSERT(condition) assert(condition)
#else
#define _ASSERT(condition) ((void)0)
#endif
#define _ASSERTE(condition) _ASSERT(condition)
#define _ASSERT_EXPR(condition, text) _ASSERT(condition)

#define _CrtCheckMemory() ((int)1)
#define _CrtDumpMemoryLeaks() ((int)0)
#define _CrtSetBreakAlloc(number) ((int)0)
#define _CrtSetDbgFlag(flags) ((int)0)
#define _CrtSetReportFile(kind, file) ((void)0)
#define _CrtSetReportMode(kind, mode) ((int)0)
#define _CRTDBG_ALLOC_MEM_DF 0x01
#define _CRTDBG_LEAK_CHECK_DF 0x20

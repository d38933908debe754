/// \file
/// The part of the Windows API that console programs use. C gets its types and clocks.
#pragma once
#pragma hcamp_ignore_user_macros

#include "detail/windows_time.h"
#include "detail/windows_types.h"
#include "wingdi.h"

#ifdef __cplusplus

#include "detail/windows_files.h"
#include "detail/windows_libraries.h"
#include "detail/windows_messages.h"
#include "detail/windows_threads.h"

#include "detail/min_max.h"

#endif

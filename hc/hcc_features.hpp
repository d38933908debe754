/// \file
/// Macros by which programs test for features that came late to the original compiler.
#pragma once

#define __HCC_HAS_EXTENDED_AM_MEMTRACKER_UPDATE (1)
#define __HCC_FEATURE_PRINTF (1)

/// Each host thread has its own default view.
#ifndef TLS_QUEUE
#define TLS_QUEUE (1)
#endif

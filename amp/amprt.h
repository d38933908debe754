/// \file
/// The part of C++ AMP that has no kernels in it: accelerators, futures and exceptions.
#pragma once

#include <hcamp/core/detail/restrictions.h>

#define HCAMP_DIALECT Concurrency
#include <hcamp/core/shared_names.h>
#undef HCAMP_DIALECT

#include <hcamp/amp/accelerator.h>
#include <hcamp/amp/accelerator_view.h>
#include <hcamp/amp/completion_future.h>

namespace concurrency = Concurrency;

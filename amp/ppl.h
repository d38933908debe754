/// \file
/// The part of Microsoft's Parallel Patterns Library that C++ AMP programs use, on oneTBB.
#pragma once
#pragma hcamp_ignore_user_macros

#include "concrt.h"

#include <hcamp/amp/ppl/algorithms.h>
#include <hcamp/amp/ppl/combinable.h>
#include <hcamp/amp/ppl/task_group.h>

/// \file
/// What a workload in C++ AMP includes.

#pragma once

#include "sides/side.h"

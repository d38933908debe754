/// \file
/// The name that hcc gave the header of Kalmar's aligned allocation.
#pragma once

#include "hc.hpp"

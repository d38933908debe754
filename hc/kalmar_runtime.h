/// \file
/// The name that hcc gave the header of Kalmar::enums.
#pragma once

#include "hc.hpp"

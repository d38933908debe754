/// \file
/// The name that hcc gave the header of Kalmar::index.
#pragma once

#include "hc.hpp"

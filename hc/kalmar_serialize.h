/// \file
/// The name that hcc gave the header of Kalmar::Serialize.
#pragma once

#include "hc.hpp"

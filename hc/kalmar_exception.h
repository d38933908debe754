/// \file
/// The name that hcc gave the header of Kalmar's exceptions.
#pragma once

#include "hc.hpp"

/// \file
/// grid_launch.h, and the part of it that needs hc's classes.
#pragma once
#pragma hcamp_ignore_user_macros

#include "grid_launch.h"
#include "hc.hpp"

/// hcc needed a class of its own to copy the parameters to a kernel.
class grid_launch_parm_cxx : public grid_launch_parm {};

/// Describes a launch of one thread on the default accelerator.
inline void grid_launch_init(grid_launch_parm* launch) {
  static hc::accelerator_view default_view = hc::accelerator().get_default_view();
  *launch = grid_launch_parm();
  launch->av = &default_view;
}

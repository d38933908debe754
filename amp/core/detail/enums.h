/// \file
/// The enumerations of both dialects.
#pragma once

namespace hcamp {

/// Every accelerator_view starts its work at once, which both modes allow.
enum queuing_mode { queuing_mode_immediate, queuing_mode_automatic };

/// How the host means to use data.
enum access_type : unsigned {
  access_type_none = 0,
  access_type_read = 1,
  access_type_write = 2,
  access_type_read_write = access_type_read | access_type_write,
  access_type_auto = 1U << 31
};

} // namespace hcamp

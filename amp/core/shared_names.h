/// \file
/// Brings the types that both dialects share into HCAMP_DIALECT. Included once by each dialect.

#include <hcamp/core/detail/enums.h>
#include <hcamp/core/detail/exceptions.h>

namespace HCAMP_DIALECT {

using hcamp::accelerator_view_removed;
using hcamp::invalid_compute_domain;
using hcamp::out_of_memory;
using hcamp::runtime_exception;
using hcamp::uninitialized_object;
using hcamp::unsupported_feature;

using hcamp::queuing_mode;
using hcamp::queuing_mode_automatic;
using hcamp::queuing_mode_immediate;

using hcamp::access_type;
using hcamp::access_type_auto;
using hcamp::access_type_none;
using hcamp::access_type_read;
using hcamp::access_type_read_write;
using hcamp::access_type_write;

} // namespace HCAMP_DIALECT

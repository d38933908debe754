/// \file
/// What HCAMP_CHECK asks for.
#pragma once

namespace hcamp::detail::checker {

struct check_options {
  /// Throws if the variable holds an unknown word.
  static const check_options& from_environment();

  bool reports_same_value = false;
  bool reports_texture_bounds = true;
};

} // namespace hcamp::detail::checker

/// \file
/// Markers for Visual Studio's Concurrency Visualizer, which is never listening here.
#pragma once
#pragma hcamp_ignore_user_macros

namespace Concurrency {
namespace diagnostic {

enum marker_importance {
  critical_importance = 1,
  high_importance,
  normal_importance = 4,
  low_importance,
};

struct marker_series {
  template <class... Arguments> explicit marker_series(const Arguments&...) {}
  template <class... Arguments> bool is_enabled(const Arguments&...) const { return false; }
  template <class... Arguments> void write_alert(const Arguments&...) const {}
  template <class... Arguments> void write_flag(const Arguments&...) const {}
  template <class... Arguments> void write_message(const Arguments&...) const {}
};

struct span {
  template <class... Arguments> explicit span(const marker_series&, const Arguments&...) {}
};

} // namespace diagnostic
} // namespace Concurrency

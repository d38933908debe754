/// \file
/// What hcc tells the plugin beyond Clang's own options.
#pragma once

#include <string>
#include <vector>

namespace hcamp::compiler {

/// A field that compile_kernels reads must also travel to the link: see link/portable_code.cpp.
/// The paths do not, since the link finds its own.
struct options {
  bool is_amp = false;        ///< C++ AMP's restrictions apply; otherwise the dialect is hc.
  bool is_permissive = false; ///< A view captured by reference is only a warning.
  bool optimises = true;
  bool checks_kernels = false; ///< Kernels get checked code for the CPU, and no other.
  bool checks_ranges = true;
  bool allows_instrumentation = true; ///< The host's sanitizers and coverage apply to kernels.
  bool emits_ptx = true;
  bool coarsens = true;  ///< A GPU's thread may run several of a kernel's.
  std::string libdevice; ///< Empty if no CUDA toolkit was found.
  /// Such as "gfx90a". If there are any, the two paths below are set.
  std::vector<std::string> amd_processors;
  std::string ocml;
  std::string lld;
};

/// What the user asked of Clang for the host code.
struct host_settings {
  std::string processor;
  std::string features;
  bool keeps_lines = false;
  bool is_debugged = false;     ///< A debugger must be able to step through kernels.
  bool is_instrumented = false; ///< A sanitizer or coverage must see them.

  bool is_watched() const { return is_debugged || is_instrumented; }
};

} // namespace hcamp::compiler

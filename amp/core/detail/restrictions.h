/// \file
/// The library's own spelling of restrict(amp), restrict(cpu) and both.
///
/// Where host and kernels differ, the library has a pair of free functions with one signature.
/// Only HCAMP_CPU_AMP functions call such a pair: an unannotated caller would bind to the host's
/// half even when a kernel reaches it.
#pragma once

#ifndef __HCC__
#error "C++ AMP and hc programs need hcamp's compiler. Compile this file with hcc."
#endif

// A tool that parses the headers without the plugin defines these as Clang's own attributes.
#ifndef HCAMP_AMP
#define HCAMP_AMP __attribute__((hc))
#define HCAMP_CPU __attribute__((cpu))
#define HCAMP_CPU_AMP __attribute__((hc, cpu))
#endif

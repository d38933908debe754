/// \file
/// Defines the types and functions that both dialects have, in the namespace HCAMP_DIALECT.
///
/// The files in this folder have no include guards, because each dialect includes them once:
/// Concurrency::array and hc::array are two real templates with one text. What needs no second
/// copy is in detail/.
///
/// Expects: HCAMP_DIALECT, HCAMP_IN_HC (0 or 1), and the dialect's accelerator classes.

#if HCAMP_IN_HC
#define HCAMP_DIALECT_ID HCAMP_DIALECT_HC
// An hc kernel may call unannotated functions, and those are compiled for the host as well.
#define HCAMP_FOR_KERNELS HCAMP_CPU_AMP
#else
#define HCAMP_DIALECT_ID HCAMP_DIALECT_AMP
#define HCAMP_FOR_KERNELS HCAMP_AMP
#endif

// C++ AMP's own limits bind its types, and only in a file that is compiled as C++ AMP.
#if !HCAMP_IN_HC && defined(__HCC_AMP__)
#define HCAMP_IS_STRICT true
#else
#define HCAMP_IS_STRICT false
#endif

// Disables a constructor as enable_if would, but the compiler's note then says why.
#define HCAMP_TAKES_LENGTHS(count)                                                                 \
  __attribute__((enable_if((count) == N, "it takes one integer for each dimension")))

namespace HCAMP_DIALECT {

template <class T, int N = 1> class __attribute__((annotate("hcamp.array"))) array;
template <class T, int N = 1> class __attribute__((annotate("hcamp.view"))) array_view;

#if HCAMP_IN_HC
template <int N> class tiled_extent;
#else
template <int D0, int D1 = 0, int D2 = 0> class tiled_extent;
#endif

} // namespace HCAMP_DIALECT

// Each group needs the ones above it.
#include <hcamp/core/atomics.h>
#include <hcamp/core/index.h>
#include <hcamp/core/tile_barrier.h>

#include <hcamp/core/extent.h>
#include <hcamp/core/typed_atomics.h>

#include <hcamp/core/array.h>
#include <hcamp/core/array_view.h>
#include <hcamp/core/copy.h>

#undef HCAMP_DIALECT_ID
#undef HCAMP_FOR_KERNELS
#undef HCAMP_IS_STRICT
#undef HCAMP_TAKES_LENGTHS

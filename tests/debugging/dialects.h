/// \file
/// Lets one test program be C++ AMP or hc.
#pragma once

#ifdef __HCC_AMP__
#include <amp.h>
#include <amp_short_vectors.h>
using namespace concurrency;
using namespace concurrency::graphics;
#define TILED(data, threads) (data).extent.tile<threads>()
#define TILED_INDEX(threads) tiled_index<threads>
#else
#include <hc.hpp>
#include <hc_short_vector.hpp>
using namespace hc;
using hc::short_vector::float_2;
#define TILED(data, threads) (data).get_extent().tile(threads)
#define TILED_INDEX(threads) tiled_index<1>
#endif

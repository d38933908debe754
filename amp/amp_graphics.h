/// \file
/// Concurrency::graphics: textures, their views and samplers, in ordinary device memory.
#pragma once
#pragma hcamp_ignore_user_macros

#include "amp_short_vectors.h"

#include <hcamp/amp/graphics/copy.h>
#include <hcamp/amp/graphics/sampler.h>
#include <hcamp/amp/graphics/texture.h>
#include <hcamp/amp/graphics/texture_views.h>

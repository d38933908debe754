/// \file
/// The kinds of kernel. Each function writes launches that end and have no data race.
#pragma once

#include "kernel_source.h"

namespace random_kernels {

void write_statements(kernel_source& source);
/// Only in hc.
void write_wavefront_statements(kernel_source& source);
void write_accumulation(kernel_source& source);
void write_grid(kernel_source& source);
void write_neighbourhood(kernel_source& source);
void write_synchronisation(kernel_source& source);
void write_tile_algorithm(kernel_source& source);

} // namespace random_kernels

/// \file
/// Cuts a copy into pieces that pass, one by one, through a GPU's staging buffers.
#pragma once

#include "backends/cpu/copy_job.h"

#include <algorithm>

namespace hcamp::detail::backend {

constexpr std::size_t staging_slot_bytes = std::size_t{8} << 20;

/// Pieces that each fit one slot: groups of whole rows, or parts of one long row.
inline std::vector<transfer> cut(const transfer& whole) {
  std::vector<transfer> pieces;
  const std::size_t rows_a_piece = std::max<std::size_t>(1, staging_slot_bytes / whole.row_bytes);
  for (std::size_t row = 0; row < whole.rows; row += rows_a_piece) {
    for (std::size_t column = 0; column < whole.row_bytes; column += staging_slot_bytes) {
      transfer& piece = pieces.emplace_back(whole);
      piece.from += row * whole.from_pitch + column;
      piece.to += row * whole.to_pitch + column;
      piece.rows = std::min(rows_a_piece, whole.rows - row);
      piece.row_bytes = std::min(staging_slot_bytes, whole.row_bytes - column);
    }
  }
  return pieces;
}

inline transfer into(std::byte* packed, transfer piece) {
  piece.to = packed;
  piece.to_pitch = piece.row_bytes;
  return piece;
}

inline transfer out_of(const std::byte* packed, transfer piece) {
  piece.from = packed;
  piece.from_pitch = piece.row_bytes;
  return piece;
}

inline void copy_on_host(const transfer& what) {
  cpu::copy_job work(what);
  cpu::run_now(work);
}

} // namespace hcamp::detail::backend

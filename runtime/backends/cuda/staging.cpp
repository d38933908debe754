#include "backends/cuda/staging.h"

#include "backends/cpu/copy_job.h"

#include <algorithm>

namespace hcamp::detail::cuda {
namespace {

constexpr std::size_t slot_bytes = std::size_t{8} << 20;

/// Pieces that each fit one slot: groups of whole rows, or parts of one long row.
std::vector<backend::transfer> cut(const backend::transfer& whole) {
  std::vector<backend::transfer> pieces;
  const std::size_t rows_a_piece = std::max<std::size_t>(1, slot_bytes / whole.row_bytes);
  for (std::size_t row = 0; row < whole.rows; row += rows_a_piece) {
    for (std::size_t column = 0; column < whole.row_bytes; column += slot_bytes) {
      backend::transfer& piece = pieces.emplace_back(whole);
      piece.from += row * whole.from_pitch + column;
      piece.to += row * whole.to_pitch + column;
      piece.rows = std::min(rows_a_piece, whole.rows - row);
      piece.row_bytes = std::min(slot_bytes, whole.row_bytes - column);
    }
  }
  return pieces;
}

backend::transfer into(std::byte* packed, backend::transfer piece) {
  piece.to = packed;
  piece.to_pitch = piece.row_bytes;
  return piece;
}

backend::transfer out_of(const std::byte* packed, backend::transfer piece) {
  piece.from = packed;
  piece.from_pitch = piece.row_bytes;
  return piece;
}

void copy_on_host(const backend::transfer& what) {
  cpu::copy_job work(what);
  cpu::run_now(work);
}

} // namespace

void copy_direct(context& gpu, const backend::transfer& what, stream_handle stream) {
  constexpr std::size_t longest_pitch = 0x7fffffff;
  if (what.rows > 1 && std::max(what.from_pitch, what.to_pitch) <= longest_pitch) {
    const pitched_copy copy{.from = {.unified_address = what.from, .pitch = what.from_pitch},
                            .to = {.unified_address = what.to, .pitch = what.to_pitch},
                            .row_bytes = what.row_bytes,
                            .rows = what.rows};
    return gpu.check(driver().copy_pitched(&copy, stream), "copy data");
  }
  for (std::size_t row = 0; row < what.rows; ++row)
    gpu.check(driver().copy(what.to + row * what.to_pitch, what.from + row * what.from_pitch,
                            what.row_bytes, stream),
              "copy data");
}

staging_ring::slot& staging_ring::idle_slot(std::size_t turn) {
  slot& next = slots_[turn % slots_.size()];
  if (next.memory == nullptr)
    gpu_.check(driver().allocate_pinned(&next.memory, slot_bytes, host_memory_portable_and_mapped),
               "allocate a staging buffer");
  if (next.released == nullptr)
    gpu_.check(driver().create_event(&next.released, event_without_timing), "create an event");
  gpu_.check(driver().wait_for_event(next.released), "wait for a copy");
  return next;
}

void staging_ring::upload(const backend::transfer& what, stream_handle stream) {
  const std::vector<backend::transfer> pieces = cut(what);
  const std::lock_guard lock(mutex_);
  for (std::size_t turn = 0; turn < pieces.size(); ++turn) {
    const slot& stage = idle_slot(turn);
    copy_on_host(into(stage.memory, pieces[turn]));
    copy_direct(gpu_, out_of(stage.memory, pieces[turn]), stream);
    gpu_.check(driver().record_event(stage.released, stream), "record an event");
  }
}

void staging_ring::download(const backend::transfer& what, stream_handle stream) {
  const std::vector<backend::transfer> pieces = cut(what);
  const std::lock_guard lock(mutex_);
  std::size_t requested = 0;
  for (std::size_t turn = 0; turn < pieces.size(); ++turn) {
    for (; requested < std::min(pieces.size(), turn + slots_.size()); ++requested) {
      const slot& stage = idle_slot(requested);
      copy_direct(gpu_, into(stage.memory, pieces[requested]), stream);
      gpu_.check(driver().record_event(stage.released, stream), "record an event");
    }
    copy_on_host(out_of(idle_slot(turn).memory, pieces[turn]));
  }
}

} // namespace hcamp::detail::cuda

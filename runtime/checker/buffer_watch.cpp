#include "checker/buffer_watch.h"

#include <cstring>

namespace hcamp::detail::checker {

buffer_watch::buffer_watch(buffer& data, const region& part, memory_space space)
    : data_(&data), space_(space), before_(data.take_census(part, space)) {
  if (space == nullptr || data.source() != HCAMP_SOURCE_HOST_MEMORY || before_.is_exposed)
    return;
  snapshot_ = std::static_pointer_cast<host_snapshot>(data.exchange_checker_note(nullptr));
  if (snapshot_ == nullptr)
    snapshot_ = std::make_shared<host_snapshot>();
  if (snapshot_->ticket != std::atomic_ref(data.write_ticket).load())
    snapshot_->covered.clear();
}

void buffer_watch::add_view(const region& part, hcamp_access access) {
  const buffer::census more = data_->take_census(part, space_);
  before_.on_host += more.on_host;
  before_.in_space += more.in_space;
  before_.anywhere += more.anywhere;
  part.add_to(used_);
  if (access == HCAMP_ACCESS_WRITE)
    part.add_to(written_);
}

void buffer_watch::add_to(memory_map& memory, std::byte* start) {
  if (used_.empty())
    return;
  // A pointer to an exposed array may reach beyond the captured views, and write.
  const byte_range reach =
      before_.is_exposed ? byte_range(0, before_.bytes) : boost::icl::hull(used_);
  const bool is_in_place = space_ == nullptr && data_->source() == HCAMP_SOURCE_HOST_MEMORY;
  block_offset_ = reach.lower();
  block_ = &memory.add({start + reach.lower(), boost::icl::length(reach)},
                       is_in_place ? block::origin::view_in_place : block::origin::view);
  block_->can_race = !written_.empty() || before_.is_exposed || is_in_place;

  add_doubts(used_ - before_.anywhere, doubt::reason::undefined, start);
  if (snapshot_ != nullptr) {
    const byte_set cached = used_ & before_.in_space;
    const byte_set superseded = common_bytes(cached - before_.on_host, snapshot_->covered);
    take_snapshot(written_ - superseded);
    add_doubts(cached & before_.on_host, doubt::reason::mirrored, start);
    add_doubts(superseded, doubt::reason::superseded, start);
  }
  std::ranges::sort(block_->doubts, {}, &doubt::begin);
}

void buffer_watch::add_doubts(const byte_set& bytes, doubt::reason why, std::byte* start) {
  for (const byte_range run : bytes) {
    doubt& added = block_->doubts.emplace_back(
        doubt{number_of(start + run.lower()), number_of(start + run.upper()), why});
    if (why == doubt::reason::undefined)
      continue;
    added.host = reinterpret_cast<const std::byte*>(data_->host) + run.lower();
    added.expected =
        (why == doubt::reason::mirrored ? start : snapshot_->bytes.get()) + run.lower();
  }
}

void buffer_watch::take_snapshot(const byte_set& bytes) {
  if (bytes.empty())
    return;
  if (snapshot_->bytes == nullptr)
    snapshot_->bytes = allocate_dense<std::byte>(before_.bytes);
  if (snapshot_->bytes == nullptr)
    throw std::bad_alloc();
  for (const byte_range run : bytes)
    std::memcpy(&snapshot_->bytes[run.lower()], data_->host + run.lower(), boost::icl::length(run));
  snapshot_->covered += bytes;
}

/// Gives nothing if it is in so many pieces that the buffer's records would suffer.
std::optional<byte_set> buffer_watch::still_undefined() const {
  constexpr std::size_t most_pieces = 1024;
  const shadow& history = block_->history;
  const byte_range touched(block_offset_ + history.lowest(), block_offset_ + history.highest());
  const byte_set undefined = written_ - before_.anywhere;
  byte_set left = undefined - touched;
  for (const byte_range run : undefined& touched)
    for (std::size_t at = run.lower(); at < run.upper();) {
      const auto skip_while = [&](bool is_written) {
        while (at < run.upper() && history.is_written(at - block_offset_, 1) == is_written)
          at = std::min(run.upper(),
                        at + history.cell_bytes() - (at - block_offset_) % history.cell_bytes());
        return at;
      };
      const std::size_t first = skip_while(true);
      left.add(byte_range(first, skip_while(false)));
      if (left.iterative_size() > most_pieces)
        return std::nullopt;
    }
  return left;
}

void buffer_watch::finish(bool has_failed) {
  if (block_ != nullptr && !has_failed)
    if (const std::optional<byte_set> undefined = still_undefined())
      for (const byte_range run : *undefined)
        data_->discard(region(run));
  if (snapshot_ == nullptr)
    return;
  snapshot_->ticket = std::atomic_ref(data_->write_ticket).load();
  data_->exchange_checker_note(std::move(snapshot_));
}

} // namespace hcamp::detail::checker

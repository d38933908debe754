#include "checker/access_checks.h"

#include <boost/container/small_vector.hpp>

#include <cstring>

namespace hcamp::detail::checker {
namespace {

std::uint32_t go_on(bool is_reported) { return is_reported ? HCAMP_CHECK_REPORTED : 0; }

bool are_equal(const std::byte* first, const std::byte* second, std::size_t bytes) {
  // The usual size needs no call.
  return (bytes == sizeof(float) ? std::memcmp(first, second, sizeof(float))
                                 : std::memcmp(first, second, bytes)) == 0;
}

/// Whether a write gives a new value to `bytes` bytes that start `skipped` bytes into it.
bool changes_memory(const access& what, std::uint32_t flags, std::uint64_t value,
                    std::size_t skipped, std::size_t bytes) {
  const std::byte* const present = bytes_at(what.address + skipped);
  if ((flags & HCAMP_CHECK_GIVES_FILL) != 0)
    return std::any_of(present, present + bytes,
                       [&](std::byte old) { return old != static_cast<std::byte>(value); });
  if ((flags & (HCAMP_CHECK_GIVES_BYTES | HCAMP_CHECK_GIVES_SOURCE)) == 0)
    return true;
  const std::uintptr_t source = (flags & HCAMP_CHECK_GIVES_BYTES) != 0 ? number_of(&value) : value;
  return !are_equal(present, bytes_at(source + skipped), bytes);
}

std::size_t value_count(const hcamp_check_site& site) {
  const bool has_three = site.kind == HCAMP_CHECK_SECTION || site.kind == HCAMP_CHECK_OFFSET;
  return std::size_t{site.rank} * (has_three ? 3 : 2);
}

} // namespace

access_checks::access_checks(std::span<const hcamp_check_site> sites, const check_options& options,
                             memory_map& memory, timeline& time, thread_scheduler& threads,
                             reporter& reports)
    : sites_(sites), options_(options), memory_(memory), time_(time), threads_(threads),
      reports_(reports), windows_(sites.size()), shortcuts_(sites.size()) {
  for (std::size_t site = 0; site < sites.size(); ++site) {
    windows_[site].access_kind = sites[site].access;
    windows_[site].flags = sites[site].flags;
  }
}

template <hcamp_check_access_kind Access>
std::uint32_t access_checks::check_within(window& here, const access& what, std::uint64_t value) {
  block& owner = *here.owner;
  std::uint32_t verdict = here.suspicion != nullptr ? check_content(here, what) : 0;
  if (!owner.can_race)
    return verdict;

  const std::size_t offset = what.address - owner.begin;
  const bool is_global = owner.kind != block::origin::tile;
  if (owner.history.would_move(offset, what.bytes)) [[unlikely]]
    std::ranges::fill(shortcuts_, hcamp_check_shortcut{});
  const bool is_unwritten = Access != HCAMP_CHECK_WRITE && !is_global &&
                            (here.flags & HCAMP_CHECK_USES_CONTENT) != 0 &&
                            !owner.history.is_written(offset, what.bytes);
  const record rival = owner.history.note<Access>(
      offset, what.bytes, what.site, [&](std::size_t cell_offset, std::size_t bytes) {
        return options_.reports_same_value ||
               changes_memory(what, here.flags, value, cell_offset - offset, bytes);
      });
  if (!is_global && Access != HCAMP_CHECK_ATOMIC_READ)
    threads_.set_quiet(what.address, what.bytes,
                       Access == HCAMP_CHECK_READ && owner.history.is_settled(offset, what.bytes));
  if (rival.when != 0) [[unlikely]]
    verdict |= report_race(here, what, rival);
  if (is_unwritten) [[unlikely]]
    verdict |= report_unwritten(here, what);

  if constexpr (Access == HCAMP_CHECK_ATOMIC_WRITE) {
    if ((here.flags & HCAMP_CHECK_RELEASES) != 0)
      time_.note_fence();
    time_.note_atomic_write(is_global);
  }
  if (Access >= HCAMP_CHECK_ATOMIC_READ && (here.flags & HCAMP_CHECK_ACQUIRES) != 0)
    time_.note_atomic_result(is_global);
  return verdict;
}

inline std::uint32_t access_checks::check_within(window& here, const access& what,
                                                 std::uint64_t value) {
  switch (here.access_kind) {
  case HCAMP_CHECK_READ:
    return check_within<HCAMP_CHECK_READ>(here, what, value);
  case HCAMP_CHECK_WRITE:
    return check_within<HCAMP_CHECK_WRITE>(here, what, value);
  case HCAMP_CHECK_ATOMIC_READ:
    return check_within<HCAMP_CHECK_ATOMIC_READ>(here, what, value);
  default:
    return check_within<HCAMP_CHECK_ATOMIC_WRITE>(here, what, value);
  }
}

[[gnu::always_inline]] inline std::uint32_t access_checks::check(const access& what,
                                                                 std::uint64_t value) {
  window& here = windows_[what.site];
  if (what.base != here.base || what.address < here.begin || what.address >= here.end ||
      what.bytes > here.end - what.address) [[unlikely]]
    return move_window(what, value);
  if (block& owner = *here.owner;
      owner.kind == block::origin::tile && here.access_kind <= HCAMP_CHECK_WRITE) {
    const bool writes = here.access_kind == HCAMP_CHECK_WRITE;
    if (owner.history.note_first_of_phase(what.address - owner.begin, what.bytes, what.site,
                                          writes)) {
      if (!writes)
        threads_.set_quiet(what.address, what.bytes, true);
      return 0;
    }
  }
  return check_fully(here, what, value);
}

std::uint32_t access_checks::check_fully(window& here, access what, std::uint64_t value) {
  const std::uint32_t verdict = check_within(here, what, value);
  if ((here.flags & HCAMP_CHECK_HAS_SHORTCUT) != 0)
    open_shortcut(here, what);
  return verdict;
}

void access_checks::open_shortcut(const window& here, const access& what) {
  hcamp_check_shortcut& shortcut = shortcuts_[what.site];
  const bool keeps_records = (here.flags & HCAMP_CHECK_KEEPS_RECORDS) != 0;
  const std::size_t step = keeps_records ? what.bytes : 1;
  if (shortcut.base == what.base && what.address - shortcut.begin < shortcut.count * step)
    return;
  block& owner = *here.owner;
  const bool reads = here.access_kind == HCAMP_CHECK_READ;
  // Other threads may have caught up meanwhile, and moved the window.
  if (what.address < here.begin || what.address + what.bytes > here.end ||
      owner.kind == block::origin::tile ||
      (owner.can_race ? !keeps_records || owner.history.cell_bytes() != step : !reads))
    return;

  std::uintptr_t begin = here.begin;
  std::uintptr_t end = here.end;
  record* const records = owner.can_race ? owner.history.lend_records() : nullptr;
  if (records != nullptr) {
    begin = std::max(begin, owner.begin + owner.history.lowest());
    end = std::min(end, owner.begin + owner.history.highest());
  }
  begin += (what.address - begin) % step;
  shortcut = {what.base, begin, (end - begin - what.bytes) / step + 1, nullptr, 0, 0, 0};
  if (records != nullptr)
    shortcut.records = reinterpret_cast<std::uint64_t*>(records + (begin - owner.begin) / step);

  const doubt* const part = here.suspicion;
  if (part == nullptr || (!reads && part->why != doubt::reason::superseded))
    return;
  shortcut.is_undefined = part->why == doubt::reason::undefined;
  if (shortcut.is_undefined == 0) {
    shortcut.actual = static_cast<std::int64_t>(number_of(part->host) - part->begin);
    shortcut.expected = static_cast<std::int64_t>(number_of(part->expected) - part->begin);
  }
}

std::uint32_t access_checks::move_window(access what, std::uint64_t value) {
  if (what.bytes == 0)
    return 0;
  window& here = windows_[what.site];
  if (!here.base_owner || here.base != what.base) {
    here.base_owner = memory_.around(what.base);
    here.block_before.reset();
  }
  here.base = what.base;
  here.end = 0;

  block* owner = *here.base_owner;
  // The end of a block is a sound base too.
  if (owner == nullptr || (what.address < what.base && owner->begin == what.base)) {
    if (!here.block_before)
      here.block_before = memory_.around(what.base - 1);
    if (*here.block_before != nullptr)
      owner = *here.block_before;
  }
  if (owner == nullptr || owner->kind == block::origin::view_in_place ||
      owner->kind == block::origin::unshared)
    return check_in_pieces(what, value, nullptr);
  if (owner->holds(what.address, what.bytes) || owner->kind == block::origin::freed)
    return check_in_pieces(what, value, owner);
  // A pointer that was kept in memory may have been outside its block at the time.
  if ((here.flags & HCAMP_CHECK_EXACT_BASE) == 0)
    if (block* const other = memory_.around(what.address);
        other != nullptr && other->holds(what.address, what.bytes))
      return check_in_pieces(what, value, other);
  return end_thread(reports_.outside_block(what, *owner));
}

/// With no `owner`, the pieces may lie in any blocks.
std::uint32_t access_checks::check_in_pieces(const access& what, std::uint64_t value,
                                             block* owner) {
  window& here = windows_[what.site];
  std::uint32_t verdict = 0;
  for (std::size_t done = 0; done < what.bytes;) {
    const std::uintptr_t address = what.address + done;
    block* const found = owner != nullptr ? owner : memory_.around_or_page(address);
    if (found == nullptr)
      return end_thread(reports_.unreachable_memory(what));
    if (found->kind == block::origin::freed)
      return end_thread(reports_.freed_memory(what, *found));

    const auto next = std::ranges::upper_bound(found->doubts, address, {}, &doubt::end);
    const bool has_next = next != found->doubts.end();
    here.owner = found;
    here.suspicion = has_next && next->begin <= address ? &*next : nullptr;
    here.begin = here.suspicion != nullptr       ? next->begin
                 : next != found->doubts.begin() ? std::prev(next)->end
                                                 : found->begin;
    here.end = here.suspicion != nullptr ? next->end : (has_next ? next->begin : found->end);

    const std::size_t bytes = std::min(what.bytes - done, here.end - address);
    // A copy of a structure may take along members that hold nothing.
    if (bytes != what.bytes && here.suspicion != nullptr &&
        here.suspicion->why == doubt::reason::undefined) {
      here.suspicion = nullptr;
      here.end = 0;
    }
    verdict |= check_within(here, {what.site, what.base, address, bytes}, value);
    done += bytes;
    if ((here.flags & HCAMP_CHECK_GIVES_SOURCE) != 0)
      value += bytes;
    else if ((here.flags & HCAMP_CHECK_GIVES_BYTES) != 0 && bytes < sizeof value)
      value >>= 8 * bytes;
  }
  return verdict;
}

std::uint32_t access_checks::check_content(const window& here, const access& what) {
  const doubt& part = *here.suspicion;
  const shadow& history = here.owner->history;
  const std::size_t offset = what.address - here.owner->begin;
  const std::size_t skipped = what.address - part.begin;
  if ((here.flags & HCAMP_CHECK_USES_CONTENT) == 0) {
    // The new value owes nothing to the host memory, whatever has become of that.
    if (part.why == doubt::reason::superseded)
      std::memcpy(part.expected + skipped, part.host + skipped, what.bytes);
    return 0;
  }
  if (part.why == doubt::reason::undefined)
    return go_on(!history.is_written(offset, what.bytes) && reports_.discarded_data(what));
  if (are_equal(part.host + skipped, part.expected + skipped, what.bytes))
    return 0;
  for (std::size_t byte = 0; byte < what.bytes; ++byte)
    if (part.host[skipped + byte] != part.expected[skipped + byte] &&
        !history.is_written(offset + byte, 1))
      return go_on(reports_.stale_data(what));
  return 0;
}

std::uint32_t access_checks::report_race(window& here, const access& what, record rival) {
  here.is_explained = windows_[rival.site].is_explained = true;
  return go_on(reports_.race(what, rival, here.owner->kind == block::origin::tile));
}

/// If another thread writes there before the next barrier, the fault is a race.
std::uint32_t access_checks::report_unwritten(window& here, const access& what) {
  if (here.is_explained || here.is_under_trial)
    return 0;
  here.is_under_trial = true;
  threads_.let_others_catch_up();
  here.is_under_trial = false;
  return go_on(!std::exchange(here.is_explained, true) && reports_.unwritten_tile_memory(what));
}

std::uint32_t access_checks::end_thread(bool is_reported) {
  threads_.give_up_tile();
  return go_on(is_reported) | HCAMP_CHECK_ENDS_THREAD;
}

std::uint32_t access_checks::report(std::uint32_t site, std::uintptr_t base, std::va_list values) {
  boost::container::small_vector<std::int64_t, 8> given(value_count(sites_[site]));
  for (std::int64_t& value : given)
    value = va_arg(values, std::int64_t);
  const auto print = [&] {
    return reports_.kernel_fault(site, base, {given.data(), given.size()});
  };
  // A texture makes the access harmless.
  if (sites_[site].kind == HCAMP_CHECK_TEXEL)
    return go_on(options_.reports_texture_bounds && print());
  return end_thread(print());
}

} // namespace hcamp::detail::checker

namespace {

hcamp::detail::checker::access_checks& checks_of(hcamp_check_thread* thread) {
  return *static_cast<hcamp::detail::checker::running_thread*>(thread)->checks;
}

} // namespace

uint32_t hcamp_check_access(hcamp_check_thread* thread, uint32_t site, uintptr_t base,
                            uintptr_t address, uint64_t bytes, uint64_t value) {
  return checks_of(thread).check({site, base, address, bytes}, value);
}

uint32_t hcamp_check_fault(hcamp_check_thread* thread, uint32_t site, uintptr_t base, ...) {
  std::va_list values;
  va_start(values, base);
  const std::uint32_t verdict = checks_of(thread).report(site, base, values);
  va_end(values);
  return verdict;
}

void hcamp_check_fence(hcamp_check_thread* thread) { checks_of(thread).note_fence(); }

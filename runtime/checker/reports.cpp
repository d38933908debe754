#include "checker/reports.h"

#include "support/error.h"

#include <cstdio>

namespace hcamp::detail::checker {
namespace {

const char* verb_of(const hcamp_check_site& site) {
  constexpr std::array verbs = {"read", "write", "atomic read", "atomic update"};
  return verbs[site.access];
}

/// "read of" or "write to"
std::string action_of(const hcamp_check_site& site) {
  return concat(verb_of(site), site.access == HCAMP_CHECK_WRITE ? " to " : " of ");
}

std::string indented(std::string_view lines) {
  std::string text;
  std::istringstream stream{std::string(lines)};
  for (std::string line; std::getline(stream, line);)
    text += "    " + line + "\n";
  return text;
}

/// For an access at `offset` bytes into `total` bytes.
std::string offset_text(std::int64_t offset, std::int64_t bytes, std::int64_t total) {
  if (bytes == 0 || offset % bytes != 0 || total % bytes != 0)
    return concat(bytes, " bytes at offset ", offset, " are outside its ", total, " bytes");
  return concat("index ", offset / bytes, " is outside its ", total / bytes, " elements (", total,
                " bytes)");
}

constexpr std::string_view index_cure =
    "each component of an index runs from 0 to its length minus 1; test the index first, as for "
    "the neighbours of an edge and the extra threads of a padded extent";

} // namespace

bool reporter::is_new(std::uint32_t site) {
  constexpr auto alone = std::numeric_limits<std::uint32_t>::max();
  return seen_sites_.insert({site, alone}).second && faulty_.insert(source_of(site)).second;
}

std::string reporter::thread_text(thread_id who) const {
  std::vector<std::int64_t> global(geometry_.domain.size());
  if ((geometry_.kernel_flags & HCAMP_KERNEL_IN_WAVEFRONTS) != 0 || !geometry_.runs_in_tiles()) {
    std::uint64_t rest = who.tile * geometry_.most_tile_threads() + who.thread;
    for (std::size_t dimension = global.size(); dimension-- > 0;) {
      global[dimension] = static_cast<std::int64_t>(rest % geometry_.domain[dimension]);
      rest /= geometry_.domain[dimension];
    }
    return "thread " + index_text(global);
  }
  const axes tile_axes = place_in(geometry_.tiles(), who.tile);
  const axes local_axes = place_in(geometry_.threads_in(tile_axes), who.thread);
  std::vector<std::int64_t> tile = global;
  std::vector<std::int64_t> local = global;
  for (std::size_t dimension = 0; dimension < global.size(); ++dimension) {
    const std::size_t axis = global.size() - 1 - dimension;
    tile[dimension] = tile_axes[axis];
    local[dimension] = local_axes[axis];
    global[dimension] = tile[dimension] * geometry_.grid.tile[axis] + local[dimension];
  }
  return concat("thread ", index_text(local), " of tile ", index_text(tile), " (global index ",
                index_text(global), ")");
}

std::string reporter::subject_of(const access& what) const {
  return action_of(sites_[what.site]) + names_.subject(sites_[what.site].name, what.base);
}

std::string reporter::element_of(const access& what) const {
  return action_of(sites_[what.site]) +
         names_.element(sites_[what.site].name, what.base, what.address, what.bytes);
}

bool reporter::print(std::uint32_t site, const std::string& fault, std::string_view cure,
                     const std::string& other) {
  const std::string headline = concat(sites_[site].place, ": ", fault);
  if (count_++ == 0)
    first_ = headline;
  const std::string text =
      concat("hcamp: ", headline, "\n  in ", thread_text(time_.owner_of(time_.now())), "\n",
             indented(sites_[site].calls), other, "  cure: ", cure, "\n");
  std::fputs(text.c_str(), stderr);
  return true;
}

bool reporter::kernel_fault(std::uint32_t site, std::uintptr_t base,
                            std::span<const std::int64_t> values) {
  if (!is_new(site))
    return false;
  const hcamp_check_site& where = sites_[site];
  const std::string subject = names_.subject(where.name, base);
  const auto group = [&](std::size_t nth) {
    return index_text(values.subspan(nth * where.rank, where.rank));
  };
  const auto outside = [&](const std::string& action) {
    return concat("out-of-bounds ", action, subject, ": index ", group(0),
                  " is outside the extent ", group(1));
  };
  switch (where.kind) {
  case HCAMP_CHECK_INDEX:
    return print(site, outside(action_of(where)), index_cure);
  case HCAMP_CHECK_TEXEL:
    return print(site, outside(action_of(where) + "the texture "),
                 "test the index first; if the kernel relies on reading zero there, set "
                 "HCAMP_CHECK=no-texture-bounds");
  case HCAMP_CHECK_PROJECTION:
    return print(site, outside("projection of ") + " of its first dimension", index_cure);
  case HCAMP_CHECK_SECTION:
    return print(site,
                 concat("out-of-bounds section of ", subject, ": origin ", group(0),
                        " with extent ", group(1), " reaches outside the extent ", group(2)),
                 "shorten the section at the edge of the data");
  case HCAMP_CHECK_OFFSET:
    return print(site,
                 concat("out-of-bounds ", action_of(where), subject, ": ",
                        offset_text(values[0], values[1], values[2])),
                 "keep the pointer within the variable that it was taken from");
  case HCAMP_CHECK_DIVISION_OVERFLOW:
    return print(site, "integer division of the lowest value by -1, which overflows",
                 "test for that pair of values, or divide in a wider type");
  default:
    return print(site,
                 concat("integer division by zero",
                        *where.name != '\0' ? ": the divisor comes from " + subject : ""),
                 "test the divisor first, also in threads whose result is thrown away");
  }
}

bool reporter::outside_block(const access& what, const block& owner) {
  if (!is_new(what.site))
    return false;
  const bool is_raw = owner.kind == block::origin::raw;
  const bool is_tile = owner.kind == block::origin::tile;
  const std::uintptr_t start = is_tile ? what.base : owner.begin;
  return print(what.site,
               concat("out-of-bounds ", subject_of(what),
                      is_raw ? " in an am_alloc block: " : (is_tile ? " in tile memory: " : ": "),
                      offset_text(static_cast<std::int64_t>(what.address - start),
                                  static_cast<std::int64_t>(what.bytes),
                                  static_cast<std::int64_t>(owner.end - start))),
               is_raw    ? "test the index first, and remember that am_alloc counts in bytes"
               : is_tile ? "ask the tiled_extent for enough dynamic group memory, in bytes"
                         : "keep the pointer within the data that it was taken from");
}

bool reporter::freed_memory(const access& what, const block& owner) {
  return is_new(what.site) &&
         print(what.site,
               concat("use after am_free: ", element_of(what), ", in a freed block of ",
                      owner.end - owner.begin, " bytes"),
               "free a block only after the last launch that uses it");
}

bool reporter::unreachable_memory(const access& what) {
  if (!is_new(what.site))
    return false;
  if (what.base == 0)
    return print(what.site, subject_of(what) + " through a null pointer",
                 "set the pointer before the launch, and test what am_alloc returns");
  return print(what.site,
               concat(subject_of(what), " at ", static_cast<const void*>(bytes_at(what.address)),
                      ", which is outside all memory that the accelerator can reach"),
               "a pointer that a kernel follows must come from am_alloc, also one that is stored "
               "in the data");
}

bool reporter::race(const access& what, record rival, bool is_in_tile_memory) {
  const auto other_site = static_cast<std::uint32_t>(rival.site);
  if (!seen_sites_.insert({what.site, other_site}).second)
    return false;
  const source mine = source_of(what.site);
  const source other = source_of(other_site);
  if (faulty_.contains(mine) || faulty_.contains(other) ||
      !racing_.insert(std::minmax(mine, other)).second)
    return false;

  const thread_id who = time_.owner_of(rival.when);
  const bool is_same_tile = who.tile == time_.owner_of(time_.now()).tile &&
                            (geometry_.kernel_flags & HCAMP_KERNEL_IN_WAVEFRONTS) == 0;
  return print(
      what.site,
      concat("data race on ", is_in_tile_memory ? "tile" : "global", " memory: ", element_of(what)),
      is_same_tile ? "put a barrier.wait() between the two accesses, or make both atomic"
                   : "only threads of one tile can wait for each other: use atomic "
                     "operations, write to a second array, or split the kernel in two",
      concat("  conflicts with the ", verb_of(sites_[other_site]), " at ", other.first, " in ",
             thread_text(who), "\n", indented(sites_[other_site].calls)));
}

bool reporter::unwritten_tile_memory(const access& what) {
  return is_new(what.site) &&
         print(
             what.site,
             concat("uninitialised tile memory: ", element_of(what), ", which nothing has written"),
             "tile_static memory starts undefined in every tile; write each element that is "
             "read, also for padding threads, and then wait at a barrier");
}

bool reporter::discarded_data(const access& what) {
  return is_new(what.site) &&
         print(what.site,
               concat("uninitialised data: ", element_of(what),
                      ", which was discarded or never written"),
               "call discard_data() only on elements that the kernel overwrites before it reads "
               "them, and give a new array its values first");
}

bool reporter::stale_data(const access& what) {
  return is_new(what.site) &&
         print(what.site,
               concat("stale data: ", element_of(what),
                      ", whose host memory has changed since the accelerator got its copy"),
               "call refresh() on the view after writing to its source directly, or write "
               "through the view");
}

bool reporter::divergent_barrier(const divergence& what) {
  if (!is_new(what.site))
    return false;
  const std::string absent = thread_text({time_.owner_of(time_.now()).tile, what.absent_thread});
  return print(what.site,
               concat("divergent barrier: only ", what.arrivals, " of the tile's ", what.threads,
                      " threads reach it"),
               "all threads of a tile must wait at the same barrier; move it out of the "
               "condition, and let idle threads skip the work and not return early",
               what.other_site ? concat("  while ", absent, " waits at another barrier\n",
                                        indented(sites_[*what.other_site].calls))
                               : concat("  while ", absent, " has returned\n"));
}

} // namespace hcamp::detail::checker

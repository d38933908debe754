#include "fibres/team.h"

#include "process/shared_state.h"
#include "support/sanitizers.h"

#include <hcamp/resident_tiles.h>

#include <boost/align/aligned_alloc.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace hcamp::detail::fibres {
namespace {

constexpr std::uint32_t none_left = ~std::uint32_t{0};

bool is_of_kind(std::uint32_t pause, hcamp_pause_kind kind) {
  return pause % HCAMP_PAUSE_KINDS == kind;
}

/// ThreadSanitizer takes long to make a thread, so launches pass them on.
struct spare_identities {
  void* take() {
    const std::lock_guard lock(mutex);
    if (spare.empty()) {
      spare.push_back(__tsan_create_fiber(0));
      __tsan_set_fiber_name(spare.back(), "kernel thread");
    }
    void* const identity = spare.back();
    spare.pop_back();
    return identity;
  }

  void give_back(void* identity) {
    const std::lock_guard lock(mutex);
    spare.push_back(identity);
  }

  std::mutex mutex;
  std::vector<void*> spare;
};

} // namespace

team::team(const hcamp_debug_code& code, const void* arguments, const hcamp_grid& grid,
           std::byte* stacks)
    : code_(code), arguments_(arguments), grid_(grid) {
  for (const hcamp_tile_block& block : std::span(code.tile_blocks, code.tile_block_count)) {
    const std::size_t bytes = block.bytes + (memory_.empty() ? grid.dynamic_tile_bytes : 0);
    memory_.emplace_back(static_cast<std::byte*>(
        boost::alignment::aligned_alloc(block.alignment, std::max<std::size_t>(bytes, 1))));
    if (memory_.back() == nullptr)
      throw std::bad_alloc();
    tile_blocks_.push_back(std::memset(memory_.back().get(), 0, bytes));
  }
  const unsigned threads = code.stack_bytes != 0 ? grid.tile[0] * grid.tile[1] * grid.tile[2] : 0;
  for (unsigned thread = 0; thread < threads; ++thread)
    fibres_.emplace_back(code, arguments,
                         std::span(stacks + thread * code.stack_bytes, code.stack_bytes),
                         code.team_count > 1 ? identity_for(thread, threads) : nullptr);
  announce_release(this);
}

team::~team() {
  announce_acquisition(this);
  for (const auto& [key, identity] : identities_)
    shared<spare_identities>().give_back(identity);
}

/// ThreadSanitizer misses most races among more than 255 threads. So a team makes do with 64, and
/// lanes of one wavefront share one if they are a multiple of some odd number apart.
void* team::identity_for(unsigned thread, unsigned threads) {
  constexpr unsigned lanes = HCAMP_WAVEFRONT_THREADS;
  const unsigned period = (lanes / ((threads + lanes - 1) / lanes) - 1) | 1;
  void*& identity = identities_[thread / lanes * lanes + thread % lanes % period];
  return identity != nullptr ? identity : identity = shared<spare_identities>().take();
}

void team::run(std::span<const std::int32_t, HCAMP_AXES> tile) {
  hcamp_debug_thread next{{}, {tile[0], tile[1], tile[2]}, tile_blocks_.data()};
  // hc lets the last tile of an axis be smaller than the others.
  hcamp_box threads{};
  for (int axis = 0; axis < HCAMP_AXES; ++axis)
    threads.end[axis] =
        std::min(grid_.tile[axis], grid_.extent[axis] - tile[axis] * grid_.tile[axis]);
  if (fibres_.empty())
    return for_each_place(threads, next.thread, [&] { code_.run(arguments_, &next); });
  unsigned count = 0;
  for_each_place(threads, next.thread,
                 [&] { static_cast<hcamp_debug_thread&>(fibres_[count++]) = next; });
  run_in_fibres({0, count});
}

void team::run_in_fibres(group all) {
  const unsigned group_size = code_.patience != 0 ? unsigned{HCAMP_WAVEFRONT_THREADS} : all.end;
  std::vector<std::uint32_t> pauses(code_.patience != 0 ? all.end : 0);
  for (std::uint32_t barrier = fibre::idle; barrier != none_left; barrier = earliest(all, true)) {
    release(all, barrier);
    for (unsigned vain_rounds = 0;;) {
      const unsigned skipped = vain_rounds > code_.patience ? vain_rounds - code_.patience : 0;
      bool any_waits = false;
      for (unsigned first = 0; first < all.end; first += group_size)
        any_waits |= run_up_to_barriers({first, std::min(first + group_size, all.end)}, skipped);
      if (!any_waits)
        break;
      ++vain_rounds;
      for (unsigned thread = 0; thread < all.end; ++thread)
        if (const std::uint32_t now = fibres_[thread].pause();
            std::exchange(pauses[thread], now) != now)
          vain_rounds = 0;
      hcamp_tile_polls();
    }
  }
}

/// Gives true if it has stopped at a wait instead. Lanes that wait for each other get nowhere
/// unless a later pause goes first.
bool team::run_up_to_barriers(group threads, unsigned skipped_pauses) {
  std::uint32_t pause = earliest(threads, false);
  for (unsigned turn = 0; turn < skipped_pauses % HCAMP_WAVEFRONT_THREADS; ++turn) {
    const std::uint32_t later = earliest(threads, false, pause);
    pause = later != none_left ? later : earliest(threads, false);
  }
  while (pause != none_left) {
    release(threads, pause);
    pause = earliest(threads, false);
    if (is_of_kind(pause, HCAMP_PAUSE_WAIT))
      return true;
  }
  return false;
}

std::uint32_t team::earliest(group threads, bool is_barrier, std::uint32_t after) const {
  std::uint32_t found = none_left;
  for (unsigned thread = threads.begin; thread < threads.end; ++thread)
    if (const std::uint32_t pause = fibres_[thread].pause();
        pause > after && is_of_kind(pause, HCAMP_PAUSE_BARRIER) == is_barrier)
      found = std::min(found, pause);
  return found;
}

void team::release(group threads, std::uint32_t pause) {
  const auto for_each_released = [&](const auto& work) {
    for (unsigned thread = threads.begin; thread < threads.end; ++thread)
      if (fibres_[thread].pause() == pause)
        work(fibres_[thread], &wavefronts_[thread / HCAMP_WAVEFRONT_THREADS]);
  };
  if (identities_.empty())
    return for_each_released([](fibre& thread, void* /*wavefront*/) { thread.resume(); });
  // All pass the pause before any runs on, or one would seem to follow what another does after it.
  for_each_released([&](const fibre& thread, void* wavefront) {
    thread.announce(__tsan_acquire, is_of_kind(pause, HCAMP_PAUSE_BARRIER) ? this : wavefront);
  });
  for_each_released([&](fibre& thread, void* wavefront) {
    thread.resume();
    thread.announce(__tsan_release, wavefront);
    thread.announce(__tsan_release, this);
  });
}

} // namespace hcamp::detail::fibres

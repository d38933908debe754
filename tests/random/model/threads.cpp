#include "random/model/threads.h"

#include <ucontext.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <span>
#include <vector>

namespace random_kernels::on_model {
namespace {

enum class state { ready, at_exchange, at_barrier, ended };

/// A line and how often the thread has been there, for each loop around it and then for itself.
using history = std::vector<std::pair<int, int>>;

struct fiber {
  ucontext_t context;
  std::unique_ptr<char[]> stack;
  thread_position position;
  int lane;
  state now;
  history loops;
  std::size_t depth;
  history meeting;
  std::uint64_t offer;
};

ucontext_t scheduler;
std::deque<fiber> fibers;
fiber* current = nullptr;
const thread_body* current_body = nullptr;
/// Of the latest exchange, whose lanes all run before the next.
offers offered;

void suspend(state until) {
  current->now = until;
  swapcontext(&current->context, &scheduler);
}

void serve() {
  for (;;) {
    (*current_body)(current->position);
    suspend(state::ended);
  }
}

void resume(fiber& one) {
  current = &one;
  swapcontext(&scheduler, &one.context);
}

fiber& start(std::size_t number, const thread_position& position) {
  constexpr std::size_t stack_bytes = 64 << 10;
  if (number == fibers.size()) {
    fiber& added = fibers.emplace_back();
    added.stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
    getcontext(&added.context);
    added.context.uc_stack = {added.stack.get(), 0, stack_bytes};
    makecontext(&added.context, serve, 0);
  }
  fiber& one = fibers[number];
  one.position = position;
  one.lane = static_cast<int>(number % wavefront_threads);
  one.now = state::ready;
  one.loops.clear();
  one.depth = 0;
  return one;
}

/// Gives false if no lane can go on. Those that are furthest behind meet first.
bool advance(std::span<fiber* const> lanes) {
  std::vector<fiber*> next;
  std::ranges::copy_if(lanes, std::back_inserter(next),
                       [](const fiber* one) { return one->now == state::ready; });
  if (next.empty()) {
    offered = {};
    for (fiber* one : lanes) {
      if (one->now != state::at_exchange || (!next.empty() && next[0]->meeting < one->meeting))
        continue;
      if (!next.empty() && one->meeting < next[0]->meeting)
        next.clear();
      next.push_back(one);
    }
    for (const fiber* one : next) {
      offered.active |= std::uint64_t{1} << one->lane;
      offered.values[one->lane] = one->offer;
    }
  }
  for (fiber* one : next)
    resume(*one);
  return !next.empty();
}

void run_together(std::span<const thread_position> positions) {
  std::vector<fiber*> all;
  for (const thread_position& position : positions)
    all.push_back(&start(all.size(), position));
  for (bool goes_on = true; goes_on;) {
    goes_on = false;
    for (std::size_t first = 0; first < all.size(); first += wavefront_threads)
      goes_on |=
          advance({&all[first], std::min<std::size_t>(wavefront_threads, all.size() - first)});
    if (goes_on)
      continue;
    for (fiber* one : all)
      if (one->now == state::at_barrier) {
        one->now = state::ready;
        goes_on = true;
      }
  }
}

triple point(triple lengths, int number) {
  return {number / lengths.x / lengths.y, number / lengths.x % lengths.y, number % lengths.x};
}

} // namespace

void run_untiled(triple extent, const thread_body& body) {
  current_body = &body;
  for (int first = 0; first < extent.volume(); first += wavefront_threads) {
    std::vector<thread_position> lanes(std::min(wavefront_threads, extent.volume() - first));
    for (int number = first; thread_position & lane : lanes)
      lane.global = point(extent, number++);
    run_together(lanes);
  }
}

void run_tiled(triple extent, triple tile, const thread_body& body) {
  current_body = &body;
  const triple tiles{(extent.z - 1) / tile.z + 1, (extent.y - 1) / tile.y + 1,
                     (extent.x - 1) / tile.x + 1};
  for (int number = 0; number < tiles.volume(); ++number) {
    const triple place = point(tiles, number);
    const triple origin{place.z * tile.z, place.y * tile.y, place.x * tile.x};
    const triple lengths{std::min(tile.z, extent.z - origin.z),
                         std::min(tile.y, extent.y - origin.y),
                         std::min(tile.x, extent.x - origin.x)};
    std::vector<thread_position> threads(lengths.volume());
    for (int within = 0; thread_position & thread : threads) {
      const triple local = point(lengths, within++);
      thread = {{origin.z + local.z, origin.y + local.y, origin.x + local.x},
                place,
                local,
                origin,
                lengths};
    }
    run_together(threads);
  }
}

void wait_for_tile() { suspend(state::at_barrier); }
void give_way() { suspend(state::ready); }
int own_lane() { return current->lane; }

offers exchange(std::uint64_t value, int line) {
  current->meeting.assign(current->loops.begin(), current->loops.begin() + current->depth);
  current->meeting.emplace_back(line, 0);
  current->offer = value;
  suspend(state::at_exchange);
  return offered;
}

trip::trip(int line) {
  current->loops.resize(++current->depth);
  auto& [loop, trips] = current->loops.back();
  trips = loop == line ? trips + 1 : 0;
  loop = line;
}

trip::~trip() { --current->depth; }

} // namespace random_kernels::on_model

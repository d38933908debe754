#include "fibres/team.h"
#include "support/unaligned.h"

#include <deque>

void hcamp_debug_run(const hcamp_debug_code* code, const void* arguments, const hcamp_box* box,
                     void* scratch) {
  using namespace hcamp::detail::fibres;
  const auto grid = hcamp::detail::value_at<hcamp_grid>(arguments, code->grid_offset);
  const std::size_t tile_threads = grid.tile[0] * grid.tile[1] * grid.tile[2];
  hcamp_debug_thread next{};
  if (code->stack_bytes == 0 && code->tile_block_count == 0 && tile_threads == 1)
    return for_each_place(*box, next.tile, [&] { code->run(arguments, &next); });

  std::deque<team> teams;
  std::size_t turn = 0;
  for_each_place(*box, next.tile, [&] {
    if (turn == teams.size())
      teams.emplace_back(*code, arguments, grid,
                         static_cast<std::byte*>(scratch) +
                             turn * tile_threads * code->stack_bytes);
    teams[turn].run(next.tile);
    turn = (turn + 1) % code->team_count;
  });
}

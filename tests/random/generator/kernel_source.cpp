#include "kernel_source.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>

namespace random_kernels {
namespace {

constexpr int loadable_numbers = 128;

std::set<std::string> words_of(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  std::set<std::string> words;
  for (const auto word : std::views::split(text, ' '))
    words.emplace(word.begin(), word.end());
  return words;
}

std::vector<int> given_values(const std::string& text) {
  std::vector<int> values;
  for (const std::string& word : words_of(text))
    if (word.size() > 1 && word[0] == 'k' && std::isdigit(word[1]) != 0)
      values.push_back(std::stoi(word.substr(1)));
  return values;
}

} // namespace

void kernel_source::line(std::initializer_list<piece> pieces) {
  const std::string text = join(pieces);
  depth_ -= int{text.starts_with('}')};
  text_ += std::string(2 * depth_, ' ') + text + '\n';
  depth_ += int{text.ends_with('{')};
}

void kernel_source::barrier() {
  line({"t.barrier.", random.one_in(8) ? "wait_with_all_memory_fence" : "wait", "();"});
}

void kernel_source::offer_on_host(const std::string& name,
                                  std::initializer_list<piece> declaration) {
  on_host_.push_back({name, join(declaration)});
}

void kernel_source::offer_in_kernel(const std::string& name,
                                    std::initializer_list<piece> declaration) {
  in_kernel_.push_back({name, join(declaration)});
}

std::string kernel_source::with_needed(const std::vector<offer>& offers, const std::string& text,
                                       int depth) {
  std::set<std::string> used = words_of(text);
  std::string declarations;
  for (const auto& [name, declaration] : std::views::reverse(offers))
    if (used.contains(name)) {
      declarations.insert(0, std::string(2 * depth, ' ') + declaration + '\n');
      used.merge(words_of(declaration));
    }
  return declarations + text;
}

void kernel_source::offer_position(const launch_shape& shape, bool is_turned) {
  const auto offer_int = [&](const std::string& name, const std::string& value) {
    offer_in_kernel(name, {"const int ", name, " = ", value, ";"});
  };
  if (shape.is_tiled())
    offer_in_kernel("at", {"const index<", shape.rank, "> at = t.global;"});
  struct axis {
    std::string name, length;
    int triple::* member;
  };
  int dimension = shape.rank;
  for (const auto& [name, length, member] :
       {axis{"x", "width", &triple::x}, {"y", "height", &triple::y}, {"z", "depth", &triple::z}}) {
    --dimension;
    const auto part = [&](const char* whole) {
      return dimension < 0 ? "0" : join({whole, "[", is_turned ? 1 - dimension : dimension, "]"});
    };
    offer_int(name, shape.is_tiled() && random.one_in(6)
                        ? join({part("t.tile_origin"), " + ", part("t.local")})
                        : part("at"));
    offer_int(length, dimension < 0 ? "1" : number(shape.extent.*member));
    if (!shape.is_tiled())
      continue;
    const int size = shape.tile.*member;
    const bool is_asked = dimension >= 0 && is_hc &&
                          (shape.tiles == tiling::run_time || shape.extent.*member % size != 0);
    offer_int("local_" + name, part("t.local"));
    offer_int("tile_" + name, part("t.tile"));
    offer_int("tile_" + length, is_asked ? part("t.tile_dim") : join({size}));
  }
  offer_int("id", "(z * height + y) * width + x");
  if (!shape.is_tiled())
    return;
  const triple tiles = shape.tile_counts();
  offer_int("local", "(local_z * tile_height + local_y) * tile_width + local_x");
  offer_int("tile_threads", "tile_depth * tile_height * tile_width");
  offer_int("tile", join({"(tile_z * ", tiles.y, " + tile_y) * ", tiles.x, " + tile_x"}));
}

void kernel_source::offer_flat_position(const launch_shape& shape) {
  const bool has_layers = shape.rank > 2;
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"id", "at[0]"},
           {"width", number(shape.extent.x)},
           {"height", number(shape.extent.y)},
           {"depth", number(shape.extent.z)},
           {"x",
            random.one_of({"id % width", "id - id / width * width", "int(u32(id) % u32(width))"})},
           {"y", has_layers ? "id / width % height" : "id / width"},
           {"z", has_layers ? "id / (width * height)" : "0"}})
    offer_in_kernel(name, {"const int ", name, " = ", value, ";"});
}

void kernel_source::launch(const launch_shape& wanted, const std::function<void()>& write_body) {
  const bool is_flat = !wanted.is_tiled() && wanted.rank > 1 && random.one_in(4);
  const bool is_turned = !wanted.is_tiled() && wanted.rank == 2 && !is_flat && random.one_in(5);
  launch_shape shape =
      is_flat ? launch_shape{tiling::none, 1, {1, 1, wanted.extent.volume()}, {}} : wanted;
  if (is_turned)
    std::swap(shape.extent.x, shape.extent.y);
  const std::string sizes = listed(shape.of_rank(shape.tile), [&](int size) {
    return shape.tiles == tiling::run_time ? join({"opaque(", size, ")"}) : join({size});
  });
  const std::string tiles = is_hc ? join({".tile(", sizes, ")"}) : join({".tile<", sizes, ">()"});
  line({"parallel_for_each(on, extent<", shape.rank, ">(", listed(shape.of_rank(shape.extent)), ")",
        shape.is_tiled()
            ? join({tiles, ", [=](tiled_index<", is_hc ? join({shape.rank}) : sizes, "> t)"})
            : join({", [=](index<", shape.rank, "> at)"}),
        " restrict(amp) {"});
  const std::string before = std::exchange(text_, "");
  if (is_flat)
    offer_flat_position(wanted);
  else
    offer_position(wanted, is_turned);
  write_body();
  const std::string body = with_needed(std::exchange(in_kernel_, {}), text_, depth_);
  text_ = before;
  for (const int value : given_values(body))
    if (loads_numbers_ && value < loadable_numbers)
      line({"const int ", given(value), " = numbers[", value, "];"});
  text_ += body;
  line({"});"});
}

std::string kernel_source::finish() {
  offer_on_host("numbers",
                {"const array_view<const i32> numbers = fresh<i32>(test, contents::counting, ",
                 loadable_numbers, ");"});
  for (const int value : given_values(text_))
    if (!loads_numbers_ || value >= loadable_numbers)
      offer_on_host(given(value), {"const int ", given(value), " = opaque(", value, ");"});
  return "  const accelerator_view on = view_for(test);\n" + with_needed(on_host_, text_, 1);
}

} // namespace random_kernels

#include "backends/cuda/known_values.h"

#include "support/error.h"
#include "support/unaligned.h"

#include <algorithm>
#include <charconv>

namespace hcamp::detail::cuda {
namespace {

constexpr std::size_t word_size = sizeof(std::uint32_t);

/// As in "\tld.param.v2.u32 \t{%r1, %r2}, [kernel_param_0+8];".
struct parameter_load {
  std::vector<std::string_view> registers;
  std::uint32_t offset = 0;
  bool is_signed = false;
};

/// No registers unless the line loads whole words from the kernel's parameter.
parameter_load parse_load(std::string_view line) {
  constexpr std::string_view name = "_param_0";
  const std::size_t address = line.find(", [");
  const std::size_t name_at = line.find(name);
  parameter_load load{.registers = {}, .is_signed = line.find(".s32 ") != std::string_view::npos};
  if (!line.starts_with("\tld.param.") || name_at == std::string_view::npos ||
      (!load.is_signed && line.find(".u32 ") == std::string_view::npos))
    return load;
  if (const std::string_view rest = line.substr(name_at + name.size()); rest.starts_with('+'))
    std::from_chars(rest.begin() + 1, rest.end(), load.offset);
  for (std::size_t at = line.find('%'); at < address; at = line.find('%', at + 1))
    load.registers.push_back(line.substr(at, line.find_first_of(",}", at) - at));
  return load;
}

/// Gives nothing unless all the words are steady.
std::string as_moves(const parameter_load& load, std::span<const std::byte> arguments,
                     const std::vector<bool>& is_steady, std::vector<required_word>& constants) {
  for (std::size_t part = 0; part < load.registers.size(); ++part)
    if (load.offset % word_size != 0 || !is_steady[load.offset / word_size + part])
      return {};
  std::string moves;
  std::uint32_t offset = load.offset;
  for (const std::string_view target : load.registers) {
    const auto value = value_at<std::uint32_t>(arguments.data(), offset);
    constants.push_back({offset, ~0U, value});
    const bool is_long = target.starts_with("%rd");
    const std::int64_t number =
        is_long && !load.is_signed ? std::int64_t{value} : static_cast<std::int32_t>(value);
    moves += concat(is_long ? "\tmov.u64 \t" : "\tmov.u32 \t", target, ", ", std::to_string(number),
                    ";\n");
    offset += word_size;
  }
  return moves;
}

} // namespace

specialised_ptx with_known_values(std::string_view ptx, std::span<const std::byte> arguments,
                                  const std::vector<bool>& is_steady) {
  specialised_ptx result;
  // The driver might work out an approximate function of a constant more exactly than the GPU
  // does. And a function other than the kernel would have parameters of its own.
  if (ptx.find(".approx") != std::string_view::npos || ptx.find(".func") != std::string_view::npos)
    return result;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, std::min(ptx.find('\n'), ptx.size() - 1) + 1);
    ptx.remove_prefix(line.size());
    const std::string moves = as_moves(parse_load(line), arguments, is_steady, result.constants);
    result.text += moves.empty() ? line : moves;
  }
  return result;
}

} // namespace hcamp::detail::cuda

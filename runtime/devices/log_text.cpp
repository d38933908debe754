#include "devices/log_text.h"

#include "support/error.h"
#include "support/float_mode.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstdio>
#include <span>
#include <utility>
#include <vector>

namespace hcamp::detail {
namespace {

using item_list = std::span<const hcamp_log_item* const>;

const char* text_of(const hcamp_log_item& item) { return reinterpret_cast<const char*>(&item + 1); }

bool starts_message(const hcamp_log_item* item) {
  return item->kind == HCAMP_LOG_OUTPUT_FORMAT || item->kind == HCAMP_LOG_ERROR_FORMAT;
}

template <typename Number> Number value_of(const hcamp_log_item& item) {
  if (item.kind == HCAMP_LOG_DOUBLE)
    return static_cast<Number>(std::bit_cast<double>(item.value));
  return item.kind == HCAMP_LOG_SIGNED ? static_cast<Number>(static_cast<std::int64_t>(item.value))
                                       : static_cast<Number>(item.value);
}

template <typename Value> std::string printed(const std::string& specification, Value value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

/// Removes and gives the leading characters that are in the set.
std::string_view take_any(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

/// The item knows its own type, so a format that disagrees with it does no harm.
std::string convert(const std::string& options, std::string_view length, char conversion,
                    const hcamp_log_item& item) {
  const unsigned bytes = length == "hh" ? 1 : (length == "h" ? 2 : item.value_bytes);
  const unsigned unused_bits = (sizeof item.value - bytes) * CHAR_BIT;
  const auto is_among = [&](std::string_view set) { return set.find(conversion) != set.npos; };
  if (is_among("di"))
    return printed(options + "lld", value_of<long long>(item) << unused_bits >> unused_bits);
  if (is_among("ouxX"))
    return printed(options + "ll" + conversion,
                   value_of<unsigned long long>(item) << unused_bits >> unused_bits);
  if (conversion == 'c')
    return printed(options + conversion, value_of<int>(item));
  if (conversion == 'p')
    return printed(options + conversion, std::bit_cast<void*>(item.value));
  if (conversion == 's')
    return printed(options + conversion,
                   item.kind == HCAMP_LOG_STRING ? text_of(item) : "(not a string)");
  return printed(options + conversion, value_of<double>(item));
}

/// Formats the conversion that starts `format`, and removes it and its arguments. One that is
/// unknown or has no argument is left as it was written.
std::string take_conversion(std::string_view& format, item_list& arguments) {
  const auto next_argument = [&] { return std::exchange(arguments, arguments.subspan(1)).front(); };
  const std::string_view whole = std::exchange(format, format.substr(1));
  std::string options = "%";
  for (const char option : take_any(format, "-+ #0123456789.*")) {
    if (option != '*' || arguments.empty())
      options += option;
    else if (const int number = value_of<int>(*next_argument());
             number < 0 && options.ends_with('.'))
      options.pop_back();
    else
      options += std::to_string(number);
  }
  const std::string_view length = take_any(format, "hlLjzt");
  const std::string_view conversion = format.substr(0, 1);
  format.remove_prefix(conversion.size());
  if (conversion == "%")
    return "%";
  if (arguments.empty() || conversion.find_first_of("diouxXcpsaAeEfFgG") != 0)
    return std::string(whole.substr(0, whole.size() - format.size()));
  return convert(options, length, conversion.front(), *next_argument());
}

std::string format_message(std::string_view format, item_list arguments) {
  std::string text;
  for (std::size_t plain = 0; (plain = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, plain);
    format.remove_prefix(plain);
    text += take_conversion(format, arguments);
  }
  return text += format;
}

std::vector<const hcamp_log_item*> items_of(const hcamp_log& log) {
  std::vector<const hcamp_log_item*> items;
  const char* const start = reinterpret_cast<const char*>(&log + 1);
  for (const char* next = start; next < start + log.written;) {
    items.push_back(reinterpret_cast<const hcamp_log_item*>(next));
    next = text_of(*items.back()) + items.back()->text_bytes;
  }
  return items;
}

/// Unlike fwrite, this works on a stream that wide output has claimed.
void write_to(std::FILE* stream, std::string_view text) {
  std::fflush(stream);
  dprintf(fileno(stream), "%.*s", static_cast<int>(text.size()), text.data());
}

} // namespace

std::optional<std::string> print_log(hcamp_log& log) {
  const kernel_float_mode mode; // printf rounds as the mode says.
  std::string output;
  std::string errors;
  std::optional<std::string> first_error;
  const std::vector<const hcamp_log_item*> items = items_of(log);
  for (auto format = items.begin(); format != items.end();) {
    const auto next = std::find_if(format + 1, items.end(), starts_message);
    std::string text = format_message(text_of(**format), {format + 1, next});
    if ((*std::exchange(format, next))->kind == HCAMP_LOG_OUTPUT_FORMAT) {
      output += text;
      continue;
    }
    if (text.ends_with('\n'))
      text.pop_back();
    errors += text + '\n';
    if (!first_error)
      first_error = text;
  }
  if (log.lost != 0)
    errors +=
        concat("hcamp: ", log.lost, " messages from a kernel were lost, because its log holds ",
               log.capacity, " bytes. Print from fewer threads.\n");
  if (log.has_error != 0 && !first_error)
    first_error = "the message was lost";
  if (!output.empty())
    write_to(stdout, output);
  if (!errors.empty())
    write_to(stderr, errors);
  log.requested = log.written = log.lost = log.has_error = 0;
  return first_error;
}

} // namespace hcamp::detail

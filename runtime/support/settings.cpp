#include "support/settings.h"

#include "support/error.h"

#include <cstdlib>
#include <limits>

namespace hcamp::detail {

std::string_view variable(const char* name) {
  const char* const value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::optional<unsigned> number_in_variable(const char* name) {
  const std::string text(variable(name));
  if (text.empty())
    return std::nullopt;
  char* end = nullptr;
  const unsigned long number = std::strtoul(text.c_str(), &end, 0);
  if (*end != '\0' || number > std::numeric_limits<unsigned>::max())
    throw error(HCAMP_INVALID_ARGUMENT, name, " is \"", text,
                "\". Set it to a number, or unset it.");
  return static_cast<unsigned>(number);
}

} // namespace hcamp::detail

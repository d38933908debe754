#include "checker/check_options.h"

#include "support/error.h"
#include "support/settings.h"

namespace hcamp::detail::checker {

const check_options& check_options::from_environment() {
  static const check_options parsed = [] {
    check_options options;
    std::istringstream words{std::string(variable("HCAMP_CHECK"))};
    for (std::string word; std::getline(words, word, ',');) {
      if (word == "same-value")
        options.reports_same_value = true;
      else if (word == "no-texture-bounds")
        options.reports_texture_bounds = false;
      else
        throw error(HCAMP_INVALID_ARGUMENT, "HCAMP_CHECK holds \"", word,
                    "\". Set it to same-value, no-texture-bounds or both with a comma between "
                    "them, or unset it.");
    }
    return options;
  }();
  return parsed;
}

} // namespace hcamp::detail::checker

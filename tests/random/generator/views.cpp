#include "views.h"

#include <numeric>

namespace random_kernels {
namespace {

int product_of(const std::vector<int>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), 1, std::multiplies());
}

std::string section_call(const std::vector<int>& origin, const std::vector<int>& lengths) {
  return filled(".section(index<$0>($1), extent<$0>($2))",
                {lengths.size(), listed(origin), listed(lengths)});
}

int place_of(const std::vector<int>& at, const std::vector<int>& lengths) {
  int place = 0;
  for (std::size_t dimension = 0; dimension < at.size(); ++dimension)
    place = place * lengths[dimension] + at[dimension];
  return place;
}

} // namespace

view::view(kernel_source& source, view_request request)
    : source_(&source), request_(std::move(request)) {
  if (request_.lengths.size() > 1 && source.random.one_in(4))
    row_lengths_ = request_.lengths;
  declare(is_flat() ? 1 : int(request_.lengths.size()), any_source());
}

void view::declare(int rank, const std::string& value) const {
  source_->offer_on_host(name(), {"const array_view<", request_.is_const ? "const " : "",
                                  request_.type, ", ", rank, "> ", name(), " = ", value, ";"});
}

std::string view::any_source() const {
  random_source& random = source_->random;
  const int count = product_of(request_.lengths);
  const std::vector<int> lengths = is_flat() ? std::vector{count} : request_.lengths;
  const auto fresh = [&](const std::vector<int>& all) {
    return join(
        {"fresh<", request_.type, ">(test, contents::", request_.contents, ", ", listed(all), ")"});
  };
  std::vector<int> larger = lengths;
  switch (request_.is_whole ? 0 : random.below(6)) {
  case 3: {
    std::vector<int> origin;
    for (int& length : larger) {
      origin.push_back(random.one_of({0, 1, 2, 4}));
      length += origin.back() + random.below(4);
    }
    return fresh(larger) + section_call(origin, lengths);
  }
  case 4:
    larger.insert(larger.begin(), 3);
    return join({fresh(larger), "[", random.below(3), "]"});
  case 5:
    return join({fresh({count + 20}), section_call({random.below(20)}, {count}), ".view_as(extent<",
                 lengths.size(), ">(", listed(lengths), "))"});
  default:
    return fresh(lengths);
  }
}

view view::section(const std::string& name, const std::vector<int>& origin,
                   const std::vector<int>& lengths) const {
  view part = *this;
  part.request_.name = name;
  part.request_.lengths = lengths;
  if (is_flat()) {
    std::vector<int> last = lengths;
    for (int& length : last)
      --length;
    part.declare(1, this->name() + section_call({place_of(origin, row_lengths_)},
                                                {place_of(last, row_lengths_) + 1}));
  } else {
    part.declare(int(lengths.size()), this->name() + section_call(origin, lengths));
  }
  return part;
}

std::string view::length(int dimension) const {
  return !is_flat() && source_->random.one_in(3) ? join({name(), ".get_extent()[", dimension, "]"})
                                                 : source_->number(request_.lengths[dimension]);
}

std::string view::operator()(const coordinates& at) const {
  if (is_flat()) {
    std::string place = at[0];
    for (std::size_t dimension = 1; dimension < at.size(); ++dimension)
      place = join(
          {"(", place, " * ", source_->number(row_lengths_[dimension]), " + ", at[dimension], ")"});
    return join({name(), "[", place, "]"});
  }
  std::string text = name();
  switch (source_->random.below(5)) {
  case 0:
    return join({text, "[index<", at.size(), ">(", listed(at), ")]"});
  case 1:
    for (const std::string& coordinate : at)
      text += join({"[", coordinate, "]"});
    return text;
  default:
    return join({text, "(", listed(at), ")"});
  }
}

coordinates own_place(int rank) {
  const coordinates all = {"z", "y", "x"};
  return {all.end() - rank, all.end()};
}

} // namespace random_kernels

/// \file
/// Random histories of views on `simd` and two devices with memories of their own, checked against
/// a plain model for every value and for every byte moved. HCAMP_TEST_SEEDS says how many to run.
#include "runtime/coherence_window.h"
#include "runtime/runtime_test.h"
#include "support/boost_test.h"

#include <cstdlib>
#include <list>
#include <random>
#include <variant>

BOOST_AUTO_TEST_SUITE(coherence)

using namespace coherence_model;

struct mismatch : std::runtime_error {
  using runtime_error::runtime_error;
};

struct place {
  hc::accelerator_view queue;
  memory space;
};

template <int Out, int In>
hc::completion_future mix(const hc::accelerator_view& queue,
                          const hc::array_view<unsigned, Out>& out,
                          const hc::array_view<const unsigned, In>& in, unsigned factor) {
  const int in_size = static_cast<int>(in.get_extent().size());
  return hc::parallel_for_each(
      queue, hc::extent<1>(static_cast<int>(out.get_extent().size())), [=](hc::index<1> i) [[hc]] {
        unsigned& result = out[nth_index(out.get_extent(), i[0])];
        result = result * factor + in[nth_index(in.get_extent(), i[0] % in_size)];
      });
}

class history {
public:
  explicit history(unsigned seed) : random_(seed) {
    for (const auto& [path, space] :
         {std::pair(L"simd", host), std::pair(L"test:a", device_a), std::pair(L"test:b", device_b)})
      for (const hc::accelerator_view& queue :
           {hc::accelerator(path).get_default_view(), hc::accelerator(path).create_view()})
        places_.push_back({queue, space});
  }

  void run(bool may_repeat_uploads) {
    constexpr int steps = 150;
    for (int done = 0; done < steps; ++done) {
      if (windows_.size() < 2 || below(25) == 0)
        create_source();
      else
        std::visit([&](auto& chosen) { act_on(chosen); }, *any_window());
      if (windows_.size() > 10 || below(12) == 0)
        destroy(any_window());
      if (moved() > traffic_.bytes() && !may_repeat_uploads)
        throw mismatch("a needless copy at step " + std::to_string(done));
    }
    while (!windows_.empty())
      destroy(any_window());
    if (may_repeat_uploads ? moved() < traffic_.bytes() : moved() != traffic_.bytes())
      throw mismatch(moved() > traffic_.bytes() ? "a needless copy at the end" : "a missing copy");
  }

private:
  using window_list = std::list<std::variant<window<1>, window<2>>>;

  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  const place& any_place() { return places_[below(places_.size())]; }
  window_list::iterator any_window() { return std::next(windows_.begin(), below(windows_.size())); }
  std::size_t moved() const { return test_devices::bytes_moved() - moved_before_; }

  static void expect(const element& expected, unsigned actual) {
    if (expected.value && *expected.value != actual)
      throw mismatch("stale data");
  }

  static void expect_in_user_memory(const source& origin, const elements& part) {
    if (!origin.user_memory.empty())
      for (const element* next : part)
        expect(*next, origin.user_memory[next - origin.model.data()]);
  }

  void create_source() {
    const hc::extent<2> shape(1 + below(5), 1 + below(6));
    const auto origin = std::make_shared<source>();
    origin->model.resize(shape.size());
    const int kind = below(4);
    if (kind < 2) {
      origin->home = host;
      for (element& next : origin->model)
        next = {origin->user_memory.emplace_back(random_()), host};
    } else if (kind == 2) {
      const place& home = any_place();
      origin->home = home.space;
      origin->array = std::make_unique<hc::array<unsigned, 2>>(shape, home.queue);
    }
    using view_type = hc::array_view<unsigned, 2>;
    const view_type view = kind < 2    ? view_type(shape, origin->user_memory)
                           : kind == 2 ? view_type(*origin->array)
                                       : view_type(shape);
    windows_.emplace_back(window<2>(origin, all_of(origin->model), view, view, false));
  }

  void destroy(window_list::iterator doomed) {
    const auto origin = std::visit([](const auto& chosen) { return chosen.origin; }, *doomed);
    windows_.erase(doomed);
    if (origin.use_count() == 1 && !origin->user_memory.empty()) {
      traffic_.read(all_of(origin->model), host);
      expect_in_user_memory(*origin, all_of(origin->model));
    }
  }

  template <int N> void act_on(const window<N>& chosen) {
    switch (below(16)) {
    case 0:
    case 1:
      return cut(chosen);
    case 2:
    case 3:
      return read_on_host(chosen);
    case 4:
      return write_on_host(chosen);
    case 5:
      return discard(chosen);
    case 6:
      return refresh(chosen);
    case 7:
    case 8:
      return synchronize(chosen);
    case 9:
      return copy_with_plain_memory(chosen);
    case 10:
    case 11:
      return std::visit([&](const auto& other) { copy_between(other, chosen); }, *any_window());
    case 12:
      any_place().queue.create_blocking_marker(latest_);
      return;
    default:
      return std::visit([&](const auto& other) { launch(chosen, other); }, *any_window());
    }
  }

  /// No longer than `limit` in any dimension.
  template <int N> hc::extent<N> any_shape(hc::extent<N> limit) {
    for (int d = 0; d < N; ++d)
      limit[d] -= below(2) * below(limit[d]);
    return limit;
  }

  template <int N> window<N> any_section(const window<N>& parent, const hc::extent<N>& shape) {
    hc::index<N> corner;
    for (int d = 0; d < N; ++d)
      corner[d] = below(parent.view.get_extent()[d] - shape[d] + 1);
    return section_of(parent, corner, shape);
  }

  template <int N> void cut(const window<N>& parent) {
    if constexpr (N == 2)
      if (below(3) == 0) {
        windows_.emplace_back(row_of(parent, below(parent.view.get_extent()[0])));
        return;
      }
    windows_.emplace_back(any_section(parent, any_shape(parent.view.get_extent())));
  }

  template <int N> void read_on_host(const window<N>& chosen) {
    traffic_.read(chosen.reach(), host);
    for (int nth = 0; nth < static_cast<int>(chosen.part.size()); ++nth) {
      const hc::index<N> position = nth_index(chosen.view.get_extent(), nth);
      expect(*chosen.part[nth], chosen.reader[position]);
      if constexpr (N == 2)
        expect(*chosen.part[nth], chosen.reader[position[0]][position[1]]);
    }
  }

  template <int N> void write_on_host(const window<N>& chosen) {
    traffic_.write(chosen.reach(), host);
    const int nth = below(chosen.part.size());
    chosen.part[nth]->value = chosen.view[nth_index(chosen.view.get_extent(), nth)] = random_();
  }

  template <int N> void discard(const window<N>& chosen) {
    chosen.view.discard_data();
    for (element* next : chosen.part)
      *next = {};
  }

  template <int N> void refresh(const window<N>& chosen) {
    source& origin = *chosen.origin;
    if (origin.user_memory.empty()) {
      traffic_.write(chosen.part, origin.home.value_or(host));
    } else {
      // A program must know that nothing is using its memory before it writes there.
      hcamp::detail::throw_if_failed(hcamp_finish_all());
      for (element* next : chosen.part)
        *next = {origin.user_memory[next - origin.model.data()] = random_(), host};
    }
    chosen.view.refresh();
  }

  template <int N> void synchronize(const window<N>& chosen) {
    const bool writes = below(3) == 0;
    const hc::access_type access = writes ? hc::access_type_read_write : hc::access_type_read;
    const bool is_async = below(2) == 0;
    memory space = chosen.origin->home.value_or(host);
    if (below(2) == 0) {
      const place& target = any_place();
      space = target.space;
      is_async ? void(latest_ = chosen.view.synchronize_to_async(target.queue, access))
               : chosen.view.synchronize_to(target.queue, access);
    } else {
      is_async ? void(latest_ = chosen.view.synchronize_async(access))
               : chosen.view.synchronize(access);
    }
    writes ? traffic_.write(chosen.part, space) : traffic_.read(chosen.part, space);
    if (space != host || (is_async && below(2) == 0))
      return;
    if (is_async)
      latest_.wait();
    expect_in_user_memory(*chosen.origin, chosen.part);
  }

  template <int N> void copy_with_plain_memory(const window<N>& chosen) {
    std::vector<element> model(chosen.part.size());
    std::vector<unsigned> plain(model.size());
    if (below(2) == 0) {
      for (std::size_t nth = 0; nth < plain.size(); ++nth)
        model[nth] = {plain[nth] = random_(), host};
      traffic_.copy(all_of(model), chosen.part, chosen.origin->home);
      return hc::copy(plain.begin(), plain.end(), chosen.view);
    }
    traffic_.copy(chosen.part, all_of(model), host);
    hc::copy_async(chosen.reader, plain.begin()).wait();
    for (std::size_t nth = 0; nth < plain.size(); ++nth)
      expect(model[nth], plain[nth]);
  }

  template <int From, int To> void copy_between(const window<From>& from, const window<To>& to) {
    if constexpr (From == To) {
      hc::extent<To> limit = from.view.get_extent();
      for (int d = 0; d < To; ++d)
        limit[d] = std::min(limit[d], to.view.get_extent()[d]);
      const hc::extent<To> shape = any_shape(limit);
      const window<To> read = any_section(from, shape);
      const window<To> written = any_section(to, shape);
      traffic_.copy(read.part, written.part, to.origin->home);
      below(2) == 0 ? hc::copy(read.reader, written.view)
                    : void(latest_ = hc::copy_async(read.reader, written.view));
    }
  }

  template <int Out, int In> void launch(const window<Out>& out, const window<In>& in) {
    if (overlap(out.part, in.part))
      return;
    const place& target = any_place();
    const auto factor = static_cast<unsigned>(below(3));
    latest_ = mix(target.queue, out.view, in.reader, factor);
    traffic_.read(in.part, target.space);
    traffic_.write(out.part, target.space);
    for (std::size_t nth = 0; nth < out.part.size(); ++nth) {
      std::optional<unsigned>& result = out.part[nth]->value;
      const std::optional<unsigned> term = in.part[nth % in.part.size()]->value;
      result = term && (result || factor == 0) ? std::optional(result.value_or(0) * factor + *term)
                                               : std::nullopt;
    }
  }

  std::mt19937 random_;
  const std::size_t moved_before_ = test_devices::bytes_moved();
  traffic traffic_;
  std::vector<place> places_;
  window_list windows_;
  hc::completion_future latest_;
};

/// Empty if the runtime and the model agree.
static std::string first_mismatch(unsigned seeds, bool may_repeat_uploads = false) {
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    try {
      history(seed).run(may_repeat_uploads);
    } catch (const mismatch& found) {
      return std::string(found.what()) + " with seed " + std::to_string(seed);
    }
  }
  return "";
}

static unsigned wanted_seeds() {
  const char* const wanted = std::getenv("HCAMP_TEST_SEEDS");
  return wanted != nullptr ? std::stoul(wanted) : 300;
}

BOOST_AUTO_TEST_CASE(the_runtime_agrees_with_the_model) {
  BOOST_TEST(first_mismatch(wanted_seeds()) == "");
  runtime_test::finish_all();
  BOOST_TEST(test_devices::live_device_allocations() == 0);
}

/// A queue that needs what another is still uploading sends it again.
BOOST_AUTO_TEST_CASE(short_cuts_change_no_value) {
  const test_devices::short_cuts taken;
  BOOST_TEST(first_mismatch(wanted_seeds() / 3, true) == "");
}

BOOST_AUTO_TEST_CASE(planted_faults_are_noticed) {
  test_devices::plant(test_devices::defect::loses_copies);
  BOOST_TEST(first_mismatch(20).find("stale data") == 0U);
  test_devices::plant(test_devices::defect::repeats_copies);
  BOOST_TEST(first_mismatch(20).find("a needless copy") == 0U);
  test_devices::plant(test_devices::defect::none);
}

BOOST_AUTO_TEST_CASE(strided_sections_in_any_order_move_each_element_once) {
  using namespace runtime_test;
  constexpr int side = 12;
  constexpr int columns = side * side;
  const std::vector queues{new_view(L"test:a"), new_view(L"test:b")};
  for (const int step : {1, 5, 77}) {
    ints values = counting(side * columns);
    const hc::array_view<int, 3> cube(side, side, side, values);
    const std::size_t moved_before = test_devices::bytes_moved();
    for (int nth = 0; nth < columns; ++nth) {
      const int place = nth * step % columns;
      const hc::array_view<int, 3> column = cube.section(0, place / side, place % side, side, 1, 1);
      for (int repeat = 0; repeat < 2; ++repeat)
        hc::parallel_for_each(queues[place % 3 / 2], column.get_extent(),
                              [=](hc::index<3> i) [[hc]] { column[i] += 1; });
    }
    cube.synchronize();
    CHECK_ELEMENTS(values, counting(side * columns, 2));
    BOOST_TEST(test_devices::bytes_moved() - moved_before == 2 * values.size() * sizeof(int));
  }
}

BOOST_AUTO_TEST_SUITE_END()

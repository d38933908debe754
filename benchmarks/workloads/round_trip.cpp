#include "workloads/round_trip.h"

#include "workloads/checks.h"
#include "workloads/inputs.h"

#include <algorithm>

namespace benchmark {

round_trip::round_trip(scale sizes)
    : count(size_for(sizes, 100'003, 1 << 24, 1 << 26)),
      sent(input_generator().reals(count, -1, 1)), received(count) {}

std::string round_trip::size_text() const { return bytes_text(count * sizeof(float)); }

void round_trip::poison_outputs() { std::ranges::fill(received, float_poison); }

void round_trip::verify() const {
  for (int i = 0; i < count; ++i)
    expect_equal("received", i, received[i], sent[i]);
}

} // namespace benchmark

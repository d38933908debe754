#include "launch.h"

#include "arithmetic.h"
#include "texture.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <span>

namespace ptx {
namespace {

constexpr unsigned warp_threads = 32;
constexpr word poison = 0xdeadbeefdeadbeef;

enum class state { ready, awaits_warp, awaits_block, ended };

struct thread {
  word value(operand from) const { return registers[from.reg] + from.offset; }
  bool is_true(operand from) const { return (value(from) & 1) != 0; }

  word* registers = nullptr;
  unsigned lane = 0;
  std::size_t place = 0;
  std::vector<std::size_t> returns;
  state now = state::ready;
  bool carry = false;
};

using warp = std::span<thread>;

word rounded_up(word bytes, word alignment) { return (bytes + alignment - 1) & -alignment; }

class poisoned_memory {
public:
  poisoned_memory(word bytes, word alignment)
      : words_((bytes + alignment) / sizeof(word) + 1, poison),
        range_{rounded_up(reinterpret_cast<word>(words_.data()), alignment), bytes} {}

  void reset() { std::ranges::fill(words_, poison); }
  memory_range range() const { return range_; }

private:
  std::vector<word> words_;
  memory_range range_;
};

class block_runner {
public:
  block_runner(const entry& kernel, const launch_shape& shape, const void* parameter,
               const global_memory& memory, word& clock)
      : kernel_(kernel), program_(*kernel.owner), shape_(shape), global_(memory), clock_(clock),
        threads_(shape.threads[0] * shape.threads[1] * shape.threads[2]),
        registers_(threads_.size() * program_.registers, poison),
        parameter_(kernel.parameter_bytes, program_.alignment),
        shared_(padded(program_.shared_bytes) + shape.dynamic_shared_bytes, program_.alignment),
        locals_(threads_.size() * padded(program_.local_bytes), program_.alignment) {
    std::memcpy(std::bit_cast<void*>(parameter_.range().start), parameter, kernel.parameter_bytes);
    for (std::size_t first = 0; first < threads_.size(); first += warp_threads)
      warps_.emplace_back(&threads_[first], std::min<word>(warp_threads, threads_.size() - first));
  }

  void run(const std::array<unsigned, 3>& block) {
    shared_.reset();
    for (unsigned number = 0; number < threads_.size(); ++number)
      start(number, block);
    // A missing barrier may do harm in one of the orders only.
    goes_backwards_ = !goes_backwards_;
    std::ranges::reverse(warps_);
    while (std::ranges::any_of(threads_, is_alive)) {
      const word before = clock_;
      for (const warp lanes : warps_)
        run(lanes);
      if (!release_barriers() && clock_ == before)
        throw fault("threads wait for each other, one of them at " +
                    step_of(*std::ranges::find_if(threads_, is_alive)).text);
    }
  }

private:
  word padded(word bytes) const { return rounded_up(bytes, program_.alignment); }
  static bool is_alive(const thread& one) { return one.now != state::ended; }
  /// The instruction that a thread waits at.
  const instruction& step_of(const thread& one) const { return program_.code[one.place - 1]; }

  void start(unsigned number, const std::array<unsigned, 3>& block) {
    word* const registers = &registers_[number * program_.registers];
    threads_[number] = {registers, number % warp_threads, kernel_.start, {}};
    registers[zero] = 0;
    registers[parameter_base] = parameter_.range().start;
    registers[shared_base] = shared_.range().start;
    registers[dynamic_shared_base] = shared_.range().start + padded(program_.shared_bytes);
    registers[local_base] = locals_.range().start + number * padded(program_.local_bytes);
    registers[lane_id] = number % warp_threads;
    for (unsigned axis = 0; axis < 3; number /= shape_.threads[axis++]) {
      registers[thread_id + axis] = number % shape_.threads[axis];
      registers[block_size + axis] = shape_.threads[axis];
      registers[block_id + axis] = block[axis];
      registers[grid_size + axis] = shape_.blocks[axis];
    }
  }

  /// Both limits let a thread that spins give way to the one that it waits for.
  void run(warp lanes) {
    constexpr int most_exchanges = 256, most_instructions = 4096;
    for (int round = 0; round < most_exchanges; ++round) {
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        thread& one = lanes[goes_backwards_ ? lanes.size() - 1 - lane : lane];
        try {
          for (int count = 0; count < most_instructions && one.now == state::ready; ++count)
            execute(one, program_.code[one.place++]);
        } catch (const fault& cause) {
          throw fault(cause.what() + (" at " + step_of(one).text));
        }
      }
      if (!release_exchange(lanes))
        return;
    }
  }

  bool is_in_space(const thread& one, const instruction& step, word address, word bytes) const {
    const bool is_local =
        memory_range{one.registers[local_base], program_.local_bytes}.holds(address, bytes);
    if (step.has(modifier::param))
      return is_local || parameter_.range().holds(address, bytes);
    if (is_local)
      return !step.has(modifier::global) && !step.has(modifier::shared) &&
             step.what != operation::atom;
    if (shared_.range().holds(address, bytes))
      return !step.has(modifier::global) && !step.has(modifier::local);
    return !step.has(modifier::shared) && !step.has(modifier::local) &&
           global_.type_at(address, bytes) != memory_type::unknown;
  }

  std::byte* reach(const thread& one, const instruction& step, operand place, word count) const {
    const word address = one.value(place), bytes = count * step.type.bits / 8;
    if (address % bytes != 0)
      throw fault("a misaligned address");
    if (!is_in_space(one, step, address, bytes))
      throw fault("an illegal address");
    return std::bit_cast<std::byte*>(address);
  }

  void load(thread& one, const instruction& step) const {
    const std::byte* from = reach(one, step, step.operands.back(), step.results);
    for (unsigned element = 0; element < step.results; ++element, from += step.type.bits / 8) {
      word value = 0;
      std::memcpy(&value, from, step.type.bits / 8);
      one.registers[step.operands[element].reg] = step.type.of(value);
    }
  }

  void store(const thread& one, const instruction& step) const {
    std::byte* to = reach(one, step, step.operands[0], step.operands.size() - 1);
    for (const operand element : std::span(step.operands).subspan(1)) {
      const word value = one.value(element);
      std::memcpy(to, &value, step.type.bits / 8);
      to += step.type.bits / 8;
    }
  }

  /// Gives the earlier value.
  word update(const thread& one, const instruction& step, std::span<const operand> operands) const {
    std::byte* const cell = reach(one, step, operands[0], 1);
    word old = 0;
    std::memcpy(&old, cell, step.type.bits / 8);
    // The addition of floats in global memory has no subnormal numbers.
    const auto flushed = [&](word bits) {
      return step.type.kind == 'f' && step.type.bits == 32 && (bits & 0x7f800000) == 0 &&
                     !shared_.range().holds(one.value(operands[0]), 1)
                 ? bits & 0x80000000
                 : bits;
    };
    const word value = flushed(
        updated(step, flushed(old), flushed(one.value(operands[1])), one.value(operands.back())));
    std::memcpy(cell, &value, step.type.bits / 8);
    return old;
  }

  void sample(thread& one, const instruction& step) const {
    const std::span given = std::span(step.operands).subspan(step.results);
    const auto real = [&](operand from) {
      return std::bit_cast<float>(std::uint32_t(one.value(from)));
    };
    const std::array channels = std::bit_cast<const texture*>(one.value(given[0]))
                                    ->sample(real(given[1]), real(given[2]), global_);
    for (unsigned channel = 0; channel < step.results; ++channel)
      one.registers[step.operands[channel].reg] = std::bit_cast<std::uint32_t>(channels[channel]);
  }

  /// Packs or unpacks, if either side is a vector.
  static void move(thread& one, const instruction& step) {
    const unsigned parts = step.operands.size() - step.results;
    const data_type part{'b', step.type.bits / parts};
    word whole = 0;
    for (unsigned number = 0; number < parts; ++number)
      whole |= part.of(one.value(step.operands[step.results + number])) << number * part.bits;
    for (unsigned number = 0; number < step.results; ++number)
      one.registers[step.operands[number].reg] = whole >> number * step.type.bits / step.results;
  }

  void execute(thread& one, const instruction& step) {
    one.registers[clock_ticks] = ++clock_;
    if (one.is_true({step.guard}) == step.skips_if)
      return;
    const std::span operands = step.operands;
    switch (step.what) {
    case operation::call:
      one.returns.push_back(one.place);
      [[fallthrough]];
    case operation::bra:
      one.place = step.target;
      return;
    case operation::ret:
      if (!one.returns.empty()) {
        one.place = one.returns.back();
        return one.returns.pop_back();
      }
      [[fallthrough]];
    case operation::exit:
      one.now = state::ended;
      return;
    case operation::bar:
    case operation::barrier:
      one.now = step.has(modifier::warp) ? state::awaits_warp : state::awaits_block;
      return;
    case operation::activemask:
    case operation::shfl:
    case operation::vote:
      one.now = state::awaits_warp;
      return;
    case operation::membar:
      return;
    case operation::ld:
      return load(one, step);
    case operation::st:
      return store(one, step);
    case operation::tex:
      return sample(one, step);
    case operation::red:
      return void(update(one, step, operands));
    case operation::atom:
      one.registers[operands[0].reg] = update(one, step, operands.subspan(1));
      return;
    case operation::isspacep:
      one.registers[operands[0].reg] = word{is_in_space(one, step, one.value(operands[1]), 1)};
      return;
    case operation::cvta:
    case operation::mov:
      return move(one, step);
    default:
      sources from{};
      for (std::size_t number = 1; number < operands.size(); ++number)
        from[number - 1] = one.value(operands[number]);
      one.registers[operands[0].reg] = compute(step, from, one.carry);
    }
  }

  template <class Test> static std::uint32_t mask_of(warp lanes, Test test) {
    std::uint32_t mask = 0;
    for (const thread& one : lanes)
      mask |= std::uint32_t{test(one)} << one.lane;
    return mask;
  }

  /// Gives the value, and whether the lane that was asked for is in range.
  static std::pair<word, bool> shuffle(warp lanes, const thread& one, const instruction& step,
                                       std::uint32_t members) {
    const std::span operands = std::span(step.operands).subspan(step.results);
    const int lane = int(one.lane), given = int(one.value(operands[1]) & 31);
    const int segment = int(one.value(operands[2]) >> 8 & 31);
    const int limit = (lane & segment) | (int(one.value(operands[2]) & 31) & ~segment);
    const int asked = step.has(modifier::up)     ? lane - given
                      : step.has(modifier::down) ? lane + given
                      : step.has(modifier::bfly) ? lane ^ given
                                                 : (lane & segment) | (given & ~segment);
    const bool is_in_range = step.has(modifier::up) ? asked >= limit : asked <= limit;
    const int source = is_in_range ? asked : lane;
    return {(members >> source & 1) != 0 ? lanes[source].value(operands[0]) : poison, is_in_range};
  }

  static word vote(warp lanes, const instruction& step, std::uint32_t members) {
    const std::uint32_t ayes =
        members & mask_of(lanes, [&](const thread& one) { return one.is_true(step.operands[1]); });
    return step.has(modifier::ballot) ? ayes
           : step.has(modifier::any)
               ? word{ayes != 0}
               : word{ayes == members || (step.has(modifier::uni) && ayes == 0)};
  }

  static void exchange(warp lanes, const instruction& step, std::uint32_t members) {
    std::array<std::pair<word, bool>, warp_threads> results;
    auto group = lanes | std::views::filter(
                             [=](const thread& one) { return (members >> one.lane & 1) != 0; });
    const word common = step.what == operation::vote ? vote(lanes, step, members) : members;
    for (const thread& one : group)
      results[one.lane] = step.what == operation::shfl ? shuffle(lanes, one, step, members)
                                                       : std::pair(common, true);
    for (thread& one : group) {
      one.now = state::ready;
      if (step.what != operation::bar)
        one.registers[step.operands[0].reg] = results[one.lane].first;
      if (step.results == 2)
        one.registers[step.operands[1].reg] = word{results[one.lane].second};
    }
  }

  /// Takes the earliest instruction that all of its members have reached. On sm_60 they must be at
  /// the very same one.
  bool release_exchange(warp lanes) {
    std::map<std::size_t, std::uint32_t> waiting;
    for (const thread& one : lanes)
      if (one.now == state::awaits_warp)
        waiting[one.place] |= 1U << one.lane;
    const std::uint32_t alive = mask_of(lanes, is_alive);
    for (const auto& [place, present] : waiting)
      for (const thread& one : lanes) {
        if ((present >> one.lane & 1) == 0)
          continue;
        const instruction& step = step_of(one);
        const std::uint32_t members =
            step.what == operation::activemask ? present : one.value(step.operands.back()) & alive;
        if ((members >> one.lane & 1) == 0)
          throw fault("a lane is not in its own mask at " + step.text);
        if ((members & ~present) == 0) {
          exchange(lanes, step, members);
          return true;
        }
      }
    return false;
  }

  /// The first thread of a warp whose threads all wait for the block.
  const thread* speaker_of(warp lanes) const {
    const auto first = std::ranges::find_if(lanes, is_alive);
    if (first == lanes.end() || std::ranges::any_of(lanes, [](const thread& one) {
          return is_alive(one) && one.now != state::awaits_block;
        }))
      return nullptr;
    for (const thread& one : lanes)
      if (is_alive(one) && one.place != first->place && step_of(one).what == operation::bar)
        throw fault("a warp is split over two barriers");
    return &*first;
  }

  void release(const std::vector<warp>& arrived, const instruction& step) {
    auto group = arrived | std::views::join | std::views::filter(is_alive);
    const auto ayes = std::ranges::count_if(
        group, [&](const thread& one) { return one.is_true(step_of(one).operands.back()); });
    const word result = step.has(modifier::popc)     ? ayes
                        : step.has(modifier::bit_or) ? word{ayes != 0}
                                                     : word{ayes == std::ranges::distance(group)};
    for (thread& one : group) {
      one.now = state::ready;
      if (step.has(modifier::red))
        one.registers[step_of(one).operands[0].reg] = result;
    }
  }

  bool release_barriers() {
    const auto live_warps =
        std::ranges::count_if(warps_, [](warp lanes) { return mask_of(lanes, is_alive) != 0; });
    std::map<std::uint32_t, std::vector<warp>> arrivals;
    for (const warp lanes : warps_)
      if (const thread* const one = speaker_of(lanes)) {
        const instruction& step = step_of(*one);
        const std::span all = step.operands;
        const std::span named = step.has(modifier::red) ? all.subspan(1, all.size() - 2) : all;
        std::vector<warp>& arrived = arrivals[one->value(named[0])];
        arrived.push_back(lanes);
        if (arrived.size() == (named.size() > 1 ? std::uint32_t(one->value(named[1])) / warp_threads
                                                : word(live_warps))) {
          release(arrived, step);
          return true;
        }
      }
    return false;
  }

  const entry& kernel_;
  const program& program_;
  const launch_shape& shape_;
  const global_memory& global_;
  word& clock_;
  std::vector<thread> threads_;
  std::vector<word> registers_;
  std::vector<warp> warps_;
  poisoned_memory parameter_;
  poisoned_memory shared_;
  poisoned_memory locals_;
  bool goes_backwards_ = false;
};

} // namespace

void launch(const entry& kernel, const launch_shape& shape, const void* parameter,
            const global_memory& memory, word& clock) {
  const word threads = word{shape.threads[0]} * shape.threads[1] * shape.threads[2];
  if (threads == 0 || threads > kernel.most_threads || shape.threads[2] > 64 ||
      std::ranges::min(shape.blocks) == 0 || std::max(shape.blocks[1], shape.blocks[2]) > 65535)
    throw fault("the kernel cannot be launched in this shape");
  block_runner runner(kernel, shape, parameter, memory, clock);
  for (unsigned z = 0; z < shape.blocks[2]; ++z)
    for (unsigned y = 0; y < shape.blocks[1]; ++y)
      for (unsigned x = 0; x < shape.blocks[0]; ++x)
        runner.run({x, y, z});
}

} // namespace ptx

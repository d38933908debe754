/// \file
/// Writes a program of kernels whose indices are random arithmetic under random tests and loops.
///
///     generate-indices SEED COUNT FILE
#include "random/random_source.h"
#include "random/text.h"

#include <fstream>
#include <iostream>
#include <vector>

namespace {

using random_kernels::join;
using text = std::string;

/// No value comes near overflow: the leaves are small, and so is one factor of each product.
class kernel_writer {
public:
  kernel_writer(std::uint64_t seed, std::uint64_t number) : random_(seed, number) {}

  text body() { return statement(3); }

private:
  text parameter() { return random_.one_of<text>({"p.a", "p.b", "p.c"}); }
  text positive() {
    return random_.one_in(2) ? join({random_.between(1, 9)}) : random_.one_of<text>({"p.m", "p.n"});
  }
  text leaf() {
    const int choice = random_.below(8);
    return choice < 5   ? random_.element_of(variables_)
           : choice < 7 ? parameter()
                        : join({"(", random_.between(-9, 40), ")"});
  }

  text value(int depth) {
    if (depth == 0)
      return leaf();
    const auto inner = [&] { return value(random_.below(depth)); };
    switch (random_.below(13)) {
    case 0:
      return join({"(", inner(), " * ", random_.one_in(2) ? parameter() : positive(), ")"});
    case 1:
      return join({"(", inner(), random_.one_of({" / ", " % "}), positive(), ")"});
    case 2:
      return join({"(", inner(), random_.one_of({" & ", " | ", " ^ "}), inner(), ")"});
    case 3:
      return join({"(", inner(), random_.one_of({" << ", " >> "}), "(", leaf(), " & 3))"});
    case 4:
      return join({random_.one_of({"std::min(", "std::max("}), inner(), ", ", inner(), ")"});
    case 5:
      return join({"(", test(depth - 1), " ? ", inner(), " : ", inner(), ")"});
    case 6:
      return join({"int(", random_.one_of({"std::uint8_t(", "std::int8_t(", "std::int16_t("}),
                   inner(), "))"});
    case 7:
      return join({"int(unsigned(", inner(), ") % unsigned(", positive(), "))"});
    case 8:
      return join({random_.one_of({"__builtin_abs(", "~(", "-("}), inner(), ")"});
    case 9:
      return join({"(", inner(), random_.one_of({" + int", " - int"}), test(0), ")"});
    default:
      return join({"(", inner(), random_.one_of({" + ", " - "}), inner(), ")"});
    }
  }

  text test(int depth) {
    if (depth > 0 && random_.one_in(3))
      return join({"(", test(depth - 1), random_.one_of({" && ", " || "}), test(depth - 1), ")"});
    const text cast = random_.one_in(4) ? "unsigned" : "";
    return join({"(", cast, "(", value(std::min(depth, 1)), ")",
                 random_.one_of({" < ", " <= ", " > ", " >= ", " == ", " != "}), cast, "(",
                 value(0), "))"});
  }

  text loop_head(const text& counter) {
    const text start = join({"for (int ", counter, " = "});
    switch (random_.below(6)) {
    case 0:
      return join({start, value(1), " % 64; ", counter, " > ", leaf(), "; ", counter,
                   " -= ", positive(), ")"});
    case 1:
      return join({start, positive(), "; ", counter, " < ", leaf(), "; ", counter, " *= 2)"});
    case 2:
      return join({start, leaf(), "; ", counter, " > 0; ", counter, " /= 2)"});
    case 3:
      return join({start, "0; ", counter, " != ", positive(), "; ++", counter, ")"});
    default:
      return join({start, leaf(), "; ", counter, random_.one_of({" < ", " <= "}), leaf(), "; ",
                   counter, " += ", random_.one_in(2) ? "1" : positive(), ")"});
    }
  }

  text statement_with(const std::vector<text>& more, int depth) {
    const std::vector<text> outer = variables_;
    // Twice, so that the newest ones are likeliest.
    for (const text& name : more)
      variables_.insert(variables_.end(), 2, name);
    text inner = statement(depth);
    variables_ = outer;
    return inner;
  }

  text statement(int depth) {
    if (depth == 0)
      return join({"read(", value(2), ");\n"});
    const text name = join({"v", names_++});
    switch (random_.below(6)) {
    case 0:
      return join(
          {"if ", test(2), " {\n", statement(depth - 1), "} else {\n", statement(0), "}\n"});
    case 1:
      return join({"if ", test(2), " {\n", statement(depth - 1), "}\n"});
    case 2:
      return join({"{\nconst int ", name, " = ", value(2), " % 200;\n",
                   statement_with({name}, depth - 1), "}\n"});
    case 3: {
      const text follower = name + "_too";
      return join({"{\nint ", follower, " = ", leaf(), ";\n", loop_head(name), " {\n",
                   statement_with({follower}, 0), follower,
                   random_.one_of({" += ", " -= ", " ^= "}), parameter(), ";\n}\n}\n"});
    }
    default:
      return join({loop_head(name), " {\n", statement_with({name}, depth - 1), "}\n"});
    }
  }

  random_kernels::random_source random_;
  std::vector<text> variables_ = {"x", "x", "y"};
  int names_ = 0;
};

} // namespace

int main(int count, char** arguments) {
  if (count != 4) {
    std::cerr << "usage: generate-indices SEED COUNT FILE\n";
    return 2;
  }
  const std::uint64_t seed = std::stoull(arguments[1]);
  std::ofstream file(arguments[3]);
  file << "#include \"random/index_driver.h\"\n\nint main() {\n"
       << "random_indices::driver all(" << seed << ");\n";
  for (int number = 0; number < std::stoi(arguments[2]); ++number)
    file << "all.check(" << number
         << ", []([[maybe_unused]] int x, [[maybe_unused]] int y,\n"
            "[[maybe_unused]] random_indices::parameters p, auto read) {\n"
         << kernel_writer(seed, number).body() << "});\n";
  file << "return all.report();\n}\n";
  return file ? 0 : 1;
}

/// \file
/// hc-info: lists the accelerators, says why any are absent, and tries them.

#include "accelerators.h"
#include "amd_machine.h"
#include "amd_topology.h"
#include "probe.h"
#include "self_test.h"
#include "text.h"

#include <llvm/Support/FormatVariadic.h>

namespace hcamp::info {
namespace {

constexpr llvm::StringLiteral help = R"(Usage: hc-info [options]

Lists the accelerators, and says why a kind of GPU is absent and what to do.

  --test             Run a small kernel on each accelerator.
  --json             Print the same as JSON.
  --timeout=SECONDS  How long a driver may take, each time, from 1 to 3600. The default is 30.

The status is 1 if the accelerators cannot be listed or a test fails.
)";

struct request {
  bool tests = false;
  bool wants_json = false;
  std::chrono::seconds limit{30};
};

llvm::json::Value investigate(llvm::StringRef subject) {
  if (subject == "accelerators")
    return list_accelerators();
  if (subject == "amd-topology")
    return read_amd_topology();
  run_self_test(subject.str(), begin_step);
  return true;
}

bool test_each(llvm::json::Array& accelerators, std::chrono::seconds limit) {
  bool all_pass = true;
  for (llvm::json::Value& entry : accelerators) {
    llvm::json::Object& device = *entry.getAsObject();
    if (!*device.getBoolean("runs_kernels"))
      continue;
    llvm::Error failure = probe(device.getString("path")->str(), limit).takeError();
    llvm::json::Object test{{"passed", !failure}};
    if (failure) {
      all_pass = false;
      test["error"] = llvm::toString(std::move(failure));
    }
    device["test"] = std::move(test);
  }
  return all_pass;
}

int report_on_machine(const request& asked) {
  using llvm::json::Array;
  llvm::json::Object report{{"accelerators", Array()}, {"absent", Array()}, {"problems", Array()}};
  llvm::Expected<llvm::json::Value> found = probe("accelerators", asked.limit);
  bool is_well = static_cast<bool>(found);
  if (found)
    report = std::move(*found->getAsObject());
  else
    report.getArray("problems")
        ->push_back("the accelerators cannot be listed: " + llvm::toString(found.takeError()));
  examine_amd_machine(report, asked.limit);
  if (asked.tests)
    is_well &= test_each(*report.getArray("accelerators"), asked.limit);

  if (asked.wants_json)
    llvm::outs() << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(report)));
  else
    print_as_text(report, llvm::outs());
  return is_well ? 0 : 1;
}

int run(llvm::ArrayRef<const char*> words) {
  if (words.size() == 2 && words[0] == llvm::StringRef("--probe")) {
    serve_probe([&] { return investigate(words[1]); });
    return 0;
  }
  request asked;
  for (const llvm::StringRef word : words) {
    llvm::StringRef value = word;
    if (word == "--help" || word == "-h") {
      llvm::outs() << help;
      return 0;
    }
    if (word == "--test") {
      asked.tests = true;
    } else if (word == "--json") {
      asked.wants_json = true;
    } else if (unsigned seconds = 0; value.consume_front("--timeout=") &&
                                     !value.getAsInteger(10, seconds) && seconds >= 1 &&
                                     seconds <= 3600) {
      asked.limit = std::chrono::seconds(seconds);
    } else {
      llvm::errs() << "hc-info: error: '" << word << "' is not a valid option\n\n" << help;
      return 2;
    }
  }
  return report_on_machine(asked);
}

} // namespace
} // namespace hcamp::info

int main(int argc, const char** argv) { return hcamp::info::run({argv + 1, argv + argc}); }

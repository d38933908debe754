#include "option_limits.h"

#include <clang/Driver/Options.h>

namespace hcamp::driver {
namespace {

using namespace clang::driver::options;

bool is_any_of(const llvm::opt::Arg& argument, std::initializer_list<ID> kinds) {
  return llvm::any_of(kinds, [&](ID kind) { return argument.getOption().matches(kind); });
}

std::string not_for_kernels(llvm::StringRef option, llvm::StringRef rest) {
  return ("'" + option + "' does not apply to kernels" + rest).str();
}

} // namespace

bool option_limits::take(const llvm::opt::Arg& argument, command_line& line) {
  const std::string name = argument.getSpelling().rtrim('=').str();
  if (is_any_of(argument, {OPT_fmodules})) {
    line.warnings.emplace_back("'-fmodules' is ignored: host code and kernels each read the "
                               "headers in their own way");
    return true;
  }
  if (is_any_of(argument, {OPT_m16, OPT_m32, OPT_mx32}))
    other_processor_ = name;
  else if (is_any_of(argument, {OPT_static, OPT_static_pie}))
    static_link_ = name;
  else if (is_any_of(argument, {OPT_Action_Group}))
    stops_before_link_ = true;
  else if (is_any_of(argument, {OPT_fno_inline, OPT_fno_unroll_loops, OPT_fno_vectorize}))
    restraints_.push_back(name);
  else if (is_any_of(argument, {OPT_finstrument_functions, OPT_finstrument_functions_after_inlining,
                                OPT_fxray_instrument}))
    host_only_.push_back(not_for_kernels(name, "; HCAMP_TRACE times each launch"));
  else if (is_any_of(argument, {OPT_frounding_math, OPT_ftrapping_math}) ||
           (is_any_of(argument, {OPT_ffp_model_EQ, OPT_ffp_exception_behavior_EQ}) &&
            (argument.containsValue("strict") || argument.containsValue("maytrap"))))
    host_only_.push_back(not_for_kernels(name, ", which round to the nearest and never trap"));
  else if (is_any_of(argument, {OPT_fprofile_generate, OPT_fprofile_generate_EQ,
                                OPT_fprofile_instr_generate, OPT_fprofile_instr_generate_EQ}))
    profiling_ = name;
  else if (is_any_of(argument, {OPT_fcoverage_mapping}))
    maps_coverage_ = true;

  if (is_any_of(argument,
                {OPT_fcoverage_mapping, OPT_coverage, OPT_fprofile_arcs, OPT_fsanitize_EQ}))
    instrument_ = name;
  if (is_any_of(argument, {OPT_fsanitize_EQ}))
    for (const llvm::StringRef sanitizer :
         {"dataflow", "hwaddress", "memory", "numerical", "safe-stack"})
      if (argument.containsValue(sanitizer))
        host_only_.push_back(not_for_kernels(
            name + "=" + sanitizer.str(),
            " or to libhcamp; use address, undefined or thread, or --check-kernels"));
  return false;
}

llvm::Error option_limits::finish(command_line& line) const {
  if (!other_processor_.empty())
    return llvm::createStringError("'" + other_processor_ +
                                   "' is not supported: hcamp runs only on x86-64");
  if (!static_link_.empty() && !stops_before_link_)
    return llvm::createStringError("'" + static_link_ +
                                   "' is not supported: libhcamp is a shared library, since it "
                                   "loads GPUs' drivers; -static-libstdc++ and -Wl,-Bstatic work");
  line.host_only_notices = host_only_;
  if (!profiling_.empty() && !maps_coverage_)
    line.host_only_notices.push_back(
        not_for_kernels(profiling_, ", whose optimisation takes no profile"));
  if (!line.forbids_optimisation)
    for (const std::string& name : restraints_)
      line.host_only_notices.push_back(not_for_kernels(name, "; -O0 leaves them unoptimised"));
  if (line.checks_kernels && line.instruments_kernels && !instrument_.empty())
    line.host_only_notices.push_back(
        not_for_kernels(instrument_, " that are built with --check-kernels"));
  return llvm::Error::success();
}

} // namespace hcamp::driver

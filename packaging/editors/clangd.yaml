# Copy this to your project as .clangd, and correct the path if hcamp is installed elsewhere.
# For a project that is built with --msvc-compat, name clang-tools-msvc.cfg instead.
CompileFlags:
  Compiler: clang++
  Remove: [-hc, -famp, -std=c++amp, -cpu, --msvc-compat, --check-kernels,
           -frange-checks, -fno-range-checks, -fcoarsen, -fno-coarsen, -amdgpu-target*,
           --amdgpu-target*, --offload-arch*, --cuda-path*, --rocm-path*]
  Add: ["--config=/opt/hcamp/share/hcamp/clang-tools.cfg"]
Diagnostics:
  # Functions that differ only in [[hc]] and [[cpu]] look alike here, and hcc takes `void main`.
  Suppress: [redefinition, member_redeclared, constructor_redeclared, conv_function_redeclared,
             ovl_diff_return_type, main_returns_nonint]

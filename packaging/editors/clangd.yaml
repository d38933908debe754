# Copy this to your project as .clangd, and correct the path if hcamp is installed elsewhere.
CompileFlags:
  Compiler: clang++
  Remove: [-hc, -famp, -std=c++amp, -cpu, --msvc-compat, -amdgpu-target*, --amdgpu-target*]
  Add: ["--config=/opt/hcamp/share/hcamp/clang-tools.cfg"]
